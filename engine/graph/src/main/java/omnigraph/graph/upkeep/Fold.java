package omnigraph.graph.upkeep;

import java.util.Map;
import java.util.Objects;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.state.Event;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.state.Head;
import omnigraph.graph.table.Table;
import omnigraph.graph.table.VersionWriter;
import omnigraph.graph.write.Proposal;
import omnigraph.graph.write.Write;

/** Replaces a table's overlay, as one commit left it, by a Lance version. Its result is whether it still applied. */
record Fold(Event.Folded event, Table folded) implements Write<Boolean> {

    /** Does the slow part, outside the queue. */
    static Fold prepare(Head head, EntityType type) {
        var base = head.state(type).base();
        var written = VersionWriter.write(head.table(type, Blocking.ALLOWED), base);
        if (type instanceof EntityType.NodeType || !type.constraints().key().isEmpty()) {
            written.table().reader(Blocking.ALLOWED).indexCachedIds();
        }
        var commit = head.commit();
        return new Fold(
                new Event.Folded(commit.branch(), type.id(), base, commit.generation(), written.version()),
                written.table());
    }

    @Override
    public Attempt<Boolean> attempt(GraphState state) {
        Head head = state.head(event.branch());
        boolean applies = head.catalog().types().stream()
                .anyMatch(type -> type.id() == event.table()
                        && Objects.equals(head.state(type).base(), event.base()));
        return new Attempt<>(applies ? new Proposal(event, Map.of(event.table(), folded), 0) : null, applies);
    }
}
