package omnigraph.graph.upkeep;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.state.Anchor;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.Event;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.state.Head;
import omnigraph.graph.state.TableState;
import omnigraph.graph.table.Table;
import omnigraph.graph.table.VersionWriter;
import omnigraph.graph.write.Proposal;
import omnigraph.graph.write.Write;

/**
 * Anchors a commit, with its largest overlays moved into Lance versions. Its result is whether it was still of use.
 *
 * @param folded by type id
 */
record Fold(Anchor anchor, Map<Integer, Table> folded) implements Write<Boolean> {

    /** Does the slow part, outside the queue. It leaves overlays of at most {@code keptBytes} in all. */
    static Fold prepare(Head head, long keptBytes) {
        List<TableState> largestFirst = head.catalog().types().stream()
                .map(head::state)
                .sorted(Comparator.comparingLong(TableState::overlayBytes).reversed())
                .toList();
        List<Anchor.Stored> tables = new ArrayList<>();
        Map<Integer, Table> folded = new HashMap<>();
        long left = head.overlayBytes();
        for (TableState state : largestFirst) {
            Anchor.Stored stored = state.stored();
            if (left > keptBytes) {
                VersionWriter.Written written = write(head, state);
                stored = new Anchor.Stored(stored.table(), written.version(), List.of(), stored.progress());
                folded.put(stored.table(), written.table());
                left -= state.overlayBytes();
            }
            tables.add(stored);
        }
        return new Fold(new Anchor(head.commit(), head.schema(), tables), folded);
    }

    @Override
    public Attempt<Boolean> attempt(GraphState state) {
        Commit commit = anchor.commit();
        boolean useful = state.ledger().isLive(commit.branch(), commit.line()) && !isOvertaken(state);
        return new Attempt<>(useful ? new Proposal(new Event.Folded(anchor), folded, 0) : null, useful);
    }

    /** Whether another process has anchored a later commit, or this one with no more left to fold. */
    private boolean isOvertaken(GraphState state) {
        Head head = state.head(anchor.commit().branch());
        long anchored = state.ledger().anchoredAt(head.commit().position());
        return anchored > anchor.commit().generation()
                || (anchored == anchor.commit().generation()
                        && head.startingFrom(anchor, Map.of()).overlayBytes() >= head.overlayBytes());
    }

    private static VersionWriter.Written write(Head head, TableState state) {
        EntityType type = state.type();
        var written = VersionWriter.write(head.table(type, Blocking.ALLOWED), state.base());
        if (type instanceof EntityType.NodeType || !type.constraints().key().isEmpty()) {
            written.table().reader(Blocking.ALLOWED).indexCachedIds();
        }
        return written;
    }
}
