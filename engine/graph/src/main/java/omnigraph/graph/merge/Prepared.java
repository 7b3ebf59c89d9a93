package omnigraph.graph.merge;

import static omnigraph.graph.cache.Blocking.ALLOWED;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.graph.merge.MergeResult.Outcome;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.Event;
import omnigraph.graph.state.Event.TableChange;
import omnigraph.graph.state.Head;
import omnigraph.graph.state.Ledger;
import omnigraph.graph.table.Table;
import omnigraph.graph.write.Proposal;
import org.jspecify.annotations.Nullable;

/** The result of a merge into one head of its target: paired and validated, and once sealed also stored. */
final class Prepared {
    private final Workshop shop;
    private final Schemas schemas;

    /** As they were committed. */
    private final Heads given;

    /** Under the result's schema. */
    private final Heads carried;

    /** By type id. */
    private final Map<Integer, TableMerge> tables = new LinkedHashMap<>();

    private final List<TableChange> changes = new ArrayList<>();
    private final Map<Integer, Table> built = new HashMap<>();
    private Outcome outcome = Outcome.MERGED;

    private Prepared(Workshop shop, Schemas schemas, Heads given, Heads carried) {
        this.shop = shop;
        this.schemas = schemas;
        this.given = given;
        this.carried = carried;
    }

    static Prepared of(Heads heads, Schemas schemas, Workshop shop, Ledger ledger) {
        Candidates.Finder finder = shop.finder(ledger);
        // What a revert would write to a dropped property is nobody's work.
        if (schemas.fromSource() || (schemas.differ() && !shop.isRevert())) {
            new LostWrites(
                            schemas,
                            heads.bases(),
                            schemas.fromSource() ? heads.target() : heads.source(),
                            shop.rights())
                    .check(heads.bases(), finder);
        }
        Heads carried = heads.map(schemas::carry);
        Prepared prepared = new Prepared(shop, schemas, heads, carried);
        for (EntityType type : schemas.result().catalog().types()) {
            prepared.tables.put(
                    type.id(),
                    schemas.fromSource() && schemas.isNew(type)
                            ? TableMerge.ofSource(type, carried, shop)
                            : TableMerge.plan(type, carried, shop, finder));
        }
        return prepared.checked(schemas.fromSource() ? carried.source() : carried.target(), finder);
    }

    /**
     * This sealed merge, into a later head of its target that has the same schema and gives the same bases.
     *
     * @return null if that means pairing more than {@code maxLaterRows} of the target's newer changes
     */
    @Nullable
    Prepared onto(Head newer, Ledger ledger, long maxLaterRows) {
        Candidates.Finder finder = shop.finder(ledger);
        Prepared next = new Prepared(shop, schemas, given.withTarget(newer), carried.withTarget(schemas.carry(newer)));
        Head result = carried.target().apply(new Event.Committed(target().nextCommit(null), null, changes), built);
        tables.forEach((id, table) -> next.tables.put(id, table.again(next.carried, result, finder)));
        if (next.tables.values().stream().mapToLong(TableMerge::laterRows).sum() > maxLaterRows) {
            return null;
        }
        if (schemas.fromSource()) {
            new LostWrites(schemas, given.bases(), newer, shop.rights()).check(List.of(target()), finder);
        }
        return next.checked(schemas.fromSource() ? result : next.carried.target(), finder);
    }

    Heads heads() {
        return given;
    }

    Head target() {
        return given.target();
    }

    /** Whether a later target costs what that target has changed, so that it pays to catch up ahead of the turn. */
    boolean followsTarget() {
        return schemas.fromSource() || tables.values().stream().anyMatch(TableMerge::followsTarget);
    }

    /** A revert is up to date if it changes nothing. */
    Outcome outcome() {
        return outcome;
    }

    Prepared seal() {
        for (TableMerge table : tables.values()) {
            TableChange change = table.seal(built);
            if (change != null) {
                changes.add(change);
            }
        }
        return this;
    }

    List<TableChange> changes() {
        return changes;
    }

    Proposal proposal(Commit commit, Event.@Nullable Merge merge) {
        var event = new Event.Committed(commit, schemas.fromSource() ? schemas.result() : null, changes, merge);
        return new Proposal(event, built, event.bytes());
    }

    /** A result with holes where the sides disagree would break rules that the settled one keeps. */
    private Prepared checked(Head ruled, Candidates.Finder finder) {
        Conflicts conflicts = new Conflicts(shop.rights());
        tables.values().forEach(table -> table.pair(conflicts));
        conflicts.requireNone();
        new Validation(carried, schemas, tables, conflicts).check(ruled);
        conflicts.requireNone();
        outcome = findOutcome(new Divergence(finder));
        return this;
    }

    private Outcome findOutcome(Divergence divergence) {
        if (shop.isRevert()) {
            boolean altersTarget =
                    schemas.fromSource() || tables.values().stream().anyMatch(this::altersTarget);
            return altersTarget ? Outcome.MERGED : Outcome.ALREADY_UP_TO_DATE;
        }
        return given.bases().stream().anyMatch(base -> divergence.exists(base, target()))
                ? Outcome.MERGED
                : Outcome.FAST_FORWARD;
    }

    private boolean altersTarget(TableMerge table) {
        return table.isOnTarget()
                ? table.isEdited()
                : Divergence.exists(carried.target().table(table.type(), ALLOWED), table.table());
    }
}
