package omnigraph.graph.changes;

import static omnigraph.graph.cache.Blocking.ALLOWED;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.graph.index.Key;
import omnigraph.graph.merge.Candidates;
import omnigraph.graph.state.Head;
import omnigraph.graph.state.Ledger;
import omnigraph.graph.state.TableState;
import omnigraph.graph.table.RowsById;
import omnigraph.graph.table.Table;
import omnigraph.graph.table.TableDelta;
import omnigraph.graph.table.TableReader;
import omnigraph.storage.lance.TableVersion;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Finds the rows of two heads that may differ. Large findings are kept a short while, for the pages that follow. */
final class Suspects {
    /** So many rows are neither worth a look at the log, nor worth keeping. */
    private static final int FEW = 256;

    private static final long KEPT_BYTES = 32L << 20;

    /** Stands for the tables that a finding keeps alive. */
    private static final long ENTRY_BYTES = 256 << 10;

    private static final Duration IDLE = Duration.ofSeconds(30);

    private final Cache<States, Rows> recent = Caffeine.newBuilder()
            .maximumWeight(KEPT_BYTES)
            .weigher((States _, Rows rows) -> (int) Math.min(KEPT_BYTES / 2, ENTRY_BYTES + rows.bytes()))
            .softValues()
            .expireAfterAccess(IDLE)
            .scheduler(Scheduler.systemScheduler())
            .build();

    /** An entity that has a row on only one side does not exist on the other. A side that is null has no rows. */
    record Rows(@Nullable RowsById before, @Nullable RowsById after) {
        static final Rows NONE = new Rows(null, null);

        long size() {
            return (before == null ? 0L : before.size()) + (after == null ? 0 : after.size());
        }

        long bytes() {
            return (before == null ? 0 : before.bytes()) + (after == null ? 0 : after.bytes());
        }
    }

    /** Compared by identity, since row numbers hold only for the very tables that they came from. */
    private record States(
            @Nullable TableState before, @Nullable TableState after) {}

    Rows between(Ledger ledger, Head before, Head after, TypePair types) {
        var states = new States(
                types.before() == null ? null : before.state(types.before()),
                types.after() == null ? null : after.state(types.after()));
        Rows rows = states.before == states.after ? Rows.NONE : recent.getIfPresent(states);
        if (rows == null) {
            rows = find(ledger, before, after, types);
            if (rows.size() > FEW) {
                recent.put(states, rows);
            }
        }
        return rows;
    }

    private static Rows find(Ledger ledger, Head before, Head after, TypePair types) {
        EntityType type = types.latest();
        Set<Integer> unshared = types.unsharedProperties();
        if (types.before() == null
                || types.after() == null
                || storesAny(before.state(type).base(), unshared, types.before())
                || storesAny(after.state(type).base(), unshared, types.after())) {
            return new Rows(all(before, types.before()), all(after, types.after()));
        }
        // The log does not name the rows that lost a property.
        Candidates candidates = unshared.isEmpty()
                ? new Candidates.Finder(ledger, FEW).between(List.of(before), after, type)
                : Candidates.Unshared.of(List.of(before.table(type, ALLOWED)), after.table(type, ALLOWED));
        if (candidates.size() == 0) {
            return Rows.NONE;
        }
        return switch (candidates) {
            case Candidates.Named(var ids) ->
                new Rows(named(before.table(type, ALLOWED), ids), named(after.table(type, ALLOWED), ids));
            case Candidates.Unshared(var deltas) -> {
                TableDelta delta = deltas.getFirst();
                yield new Rows(
                        new RowsById(delta.before(), delta.onlyBefore()),
                        new RowsById(delta.after(), delta.onlyAfter()));
            }
        };
    }

    /** If a file holds a property that only this side has, even the rows that both sides share may differ. */
    private static boolean storesAny(@Nullable TableVersion version, Set<Integer> unshared, EntityType side) {
        return version != null
                && side.properties().stream()
                        .filter(property -> unshared.contains(property.id()))
                        .anyMatch(property -> version.fragments().stream()
                                .flatMap(fragment -> fragment.file().columns().stream())
                                .anyMatch(column -> column.property() == property.id()));
    }

    private static @Nullable RowsById all(Head head, @Nullable EntityType type) {
        if (type == null) {
            return null;
        }
        Table table = head.table(type, ALLOWED);
        return new RowsById(table, table.live());
    }

    private static RowsById named(Table table, Collection<String> ids) {
        TableReader reader = table.probe();
        RoaringBitmap rows = new RoaringBitmap();
        for (String id : ids) {
            int row = reader.find(Key.of(id));
            if (row != Table.NO_ROW) {
                rows.add(row);
            }
        }
        return new RowsById(table, rows);
    }
}
