package omnigraph.graph.write;

import java.util.function.Function;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.Event;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.state.Head;
import omnigraph.graph.state.Line;
import org.jspecify.annotations.Nullable;

/**
 * Where a commit goes that does not move its branch.
 *
 * @param parent the id of the commit that it follows, if that is not the branch's head
 */
public record OffBranch(Commit.Kind kind, @Nullable String parent) {
    public static final OffBranch UNPUBLISHED = new OffBranch(Commit.Kind.UNPUBLISHED, null);

    /** Gives {@code write} the head to follow, on a line of its own, and opens that line if it makes a commit. */
    public <R> Write.Attempt<R> attempt(GraphState state, String branch, Function<Head, Write.Attempt<R>> write) {
        Head head = state.head(branch);
        Head start = parent == null
                ? head
                : state.headAt(chainedOn(state, head.line(), parent).position());
        Head aside = start.on(head.line().aside(kind, start.commit()));
        Write.Attempt<R> attempt = write.apply(aside);
        Proposal proposal = attempt.proposal();
        return proposal == null
                ? attempt
                : new Write.Attempt<>(proposal.after(new Event.Forked(aside.line())), attempt.result());
    }

    /**
     * The result is read under this branch's rules, so it may follow only what they cover already: the branch's own
     * commits, and the one at which it started.
     */
    private static Commit chainedOn(GraphState state, Line home, String id) {
        Commit commit = state.commit(id);
        if (!commit.equals(home.fork())
                && !state.ledger().line(commit.line()).home().equals(home.id())) {
            throw GraphState.commitNotFound(id);
        }
        if (commit.kind() == Commit.Kind.UNPUBLISHED) {
            throw GraphException.invalidInput(
                    "an unattached commit cannot follow an unpublished one; publish that first");
        }
        return commit;
    }
}
