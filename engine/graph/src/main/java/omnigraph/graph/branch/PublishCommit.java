package omnigraph.graph.branch;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.ErrorDetail;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.Event;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.state.Ledger;
import omnigraph.graph.state.Line;
import omnigraph.graph.write.Digest;
import omnigraph.graph.write.Proposal;
import omnigraph.graph.write.Repeatable;
import omnigraph.graph.write.Write;
import org.jspecify.annotations.Nullable;

/** Makes an unpublished commit its branch's head. It keeps its id, actor and time, and publishing it again does nothing. */
public record PublishCommit(String id, Commit seen) implements Write<Commit>, Repeatable<Commit> {

    @Override
    public Attempt<Commit> attempt(GraphState state) {
        Commit commit = state.ledger().commit(id);
        if (commit == null) {
            throw GraphState.commitNotFound(id);
        }
        return switch (commit.kind()) {
            case PUBLISHED -> new Attempt<>(null, commit);
            case UNPUBLISHED -> publish(state, commit);
            case UNATTACHED ->
                throw new GraphException(
                        ErrorCode.CANNOT_PUBLISH, "commit %s is unattached, and can never be published".formatted(id));
        };
    }

    @Override
    public void describe(Digest content) {
        content.add("publish").add(id);
    }

    @Override
    public List<?> facts(Commit published) {
        return List.of();
    }

    /** A receipt has no commit if it was published already, and then it has been seen as such. */
    @Override
    public Commit recall(List<?> facts, @Nullable Commit commit) {
        return commit == null ? seen : commit;
    }

    private static Attempt<Commit> publish(GraphState state, Commit commit) {
        Ledger ledger = state.ledger();
        if (!state.canPublish(commit)) {
            String head = state.branch(commit.branch(), Blocking.ALLOWED).head().id();
            throw new GraphException(
                    ErrorCode.HEAD_MOVED,
                    "branch '%s' has moved since commit %s was made".formatted(commit.branch(), commit.id()),
                    new ErrorDetail.HeadPrecondition(Objects.requireNonNull(commit.parent()), head));
        }
        Line home = ledger.line(ledger.line(commit.line()).home());
        Event.Committed staged = ledger.committed(commit.position());
        var published =
                new Event.Committed(commit.publishedOn(home), staged.schema(), staged.changes(), staged.merge());
        return new Attempt<>(
                new Proposal(published, Map.of(), staged.bytes()).after(new Event.Dropped(commit, home.id())),
                published.commit());
    }
}
