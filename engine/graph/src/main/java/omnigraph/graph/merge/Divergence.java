package omnigraph.graph.merge;

import static omnigraph.graph.cache.Blocking.ALLOWED;

import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.graph.state.Event.TableChange;
import omnigraph.graph.state.Head;
import omnigraph.graph.state.Ledger;
import omnigraph.graph.state.Position;
import omnigraph.graph.table.Change;
import omnigraph.graph.table.Table;
import omnigraph.graph.table.TableReader;
import org.roaringbitmap.RoaringBitmap;

/** Tells whether two states differ at all. One entity proves that they do, so it tries the likeliest first. */
record Divergence(Candidates.Finder finder) {
    private static final int RECENT_COMMITS = 4;
    private static final int ROWS_PER_TABLE = 4;
    private static final int SAMPLED_ROWS = 16;

    boolean exists(Head base, Head head) {
        if (base.commit().id().equals(head.commit().id())) {
            return false;
        }
        List<EntityType> types = head.catalog().types();
        return !Schemas.areSame(base.schema(), head.schema())
                || differInRecentRows(base, head)
                || types.stream().anyMatch(type -> differInSize(base, head, type))
                || types.stream().anyMatch(type -> differ(base, head, type, finder.between(List.of(base), head, type)));
    }

    static boolean exists(Table one, Table other) {
        return one.liveRows() != other.liveRows() || differ(one, other, Candidates.Unshared.of(List.of(one), other));
    }

    private boolean differInRecentRows(Head base, Head head) {
        Ledger ledger = finder.ledger();
        Position at = head.commit().position();
        for (int commits = 0; at != null && commits < RECENT_COMMITS; commits++, at = ledger.parent(at)) {
            List<TableChange> changes = finder.changes(at);
            if (changes == null) {
                return false;
            }
            if (changes.stream().anyMatch(change -> differInFirstRows(base, head, change))) {
                return true;
            }
        }
        return false;
    }

    private static boolean differInFirstRows(Head base, Head head, TableChange change) {
        if (!(change instanceof TableChange.Rows(int table, var rows))) {
            return false;
        }
        var ids = new Candidates.Named(
                rows.stream().limit(ROWS_PER_TABLE).map(Change::id).distinct().toList());
        return head.catalog().types().stream().anyMatch(type -> type.id() == table && differ(base, head, type, ids));
    }

    private static boolean differInSize(Head base, Head head, EntityType type) {
        return base.table(type, ALLOWED).liveRows() != head.table(type, ALLOWED).liveRows();
    }

    private static boolean differ(Head base, Head head, EntityType type, Candidates candidates) {
        return differ(base.table(type, ALLOWED), head.table(type, ALLOWED), candidates);
    }

    private static boolean differ(Table one, Table other, Candidates candidates) {
        Lineup lineup = new Lineup(List.of(one, other));
        return Stream.of(sample(candidates), candidates)
                .anyMatch(some -> !lineup.all(some, entity -> entity.isSameIn(0, 1)));
    }

    /** Many rows are matched in large batches, which a few that are spread among them mostly spare. */
    private static Candidates sample(Candidates candidates) {
        if (!(candidates instanceof Candidates.Unshared(var deltas))) {
            return Candidates.NONE;
        }
        RoaringBitmap rows = deltas.getFirst().onlyAfter();
        TableReader reader = deltas.getFirst().after().probe();
        long count = rows.getLongCardinality();
        return new Candidates.Named(LongStream.rangeClosed(1, count > SAMPLED_ROWS ? SAMPLED_ROWS : 0)
                .mapToObj(step -> reader.id(rows.select((int) (step * count / SAMPLED_ROWS - 1))))
                .toList());
    }
}
