package omnigraph.graph.branch;

import java.util.List;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.ErrorDetail;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.state.Branch;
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

/** Starts a branch at the head of the branch {@code from}, or at the commit with that id. */
public record CreateBranch(String name, String from, boolean fromCommit)
        implements Write<BranchInfo.Origin>, Repeatable<BranchInfo.Origin> {

    @Override
    public Attempt<BranchInfo.Origin> attempt(GraphState state) {
        checkIsFree(state.ledger());
        Commit fork = fromCommit
                ? start(state, from)
                : state.branch(from, Blocking.ALLOWED).head();
        String source = fromCommit ? fork.branch() : from;
        Line line = Line.ofBranch(name, source, fork);
        return new Attempt<>(
                Proposal.of(new Event.Forked(line)), new BranchInfo.Origin(source, fork.id(), line.createdAtMicros()));
    }

    @Override
    public void describe(Digest content) {
        content.add("create branch").add(name).add(from).add(fromCommit);
    }

    @Override
    public List<?> facts(BranchInfo.Origin origin) {
        return List.of(origin.branch(), origin.commit(), origin.createdAtMicros());
    }

    @Override
    public BranchInfo.Origin recall(List<?> facts, @Nullable Commit commit) {
        return new BranchInfo.Origin((String) facts.get(0), (String) facts.get(1), (Long) facts.get(2));
    }

    /** As in Git, no name is a folder of another. */
    private void checkIsFree(Ledger ledger) {
        BranchNames.check(name);
        if (ledger.branch(name, Blocking.ALLOWED) != null) {
            throw new GraphException(ErrorCode.ALREADY_EXISTS, "branch '%s' exists already".formatted(name));
        }
        for (int slash = name.indexOf('/'); slash >= 0; slash = name.indexOf('/', slash + 1)) {
            refuseBeside(ledger.branch(name.substring(0, slash), Blocking.ALLOWED));
        }
        var below = ledger.branches(name + "/").iterator();
        refuseBeside(below.hasNext() ? below.next() : null);
    }

    private void refuseBeside(@Nullable Branch other) {
        if (other != null) {
            throw new GraphException(
                    ErrorCode.ALREADY_EXISTS,
                    "branch '%s' cannot exist beside '%s', since one name is a path prefix of the other"
                            .formatted(name, other.name()));
        }
    }

    private static Commit find(GraphState state, String id) {
        try {
            return state.commit(id);
        } catch (GraphException failure) {
            throw failure.code() == ErrorCode.NOT_RETAINED
                    ? new GraphException(
                            ErrorCode.BRANCH_START_NOT_RETAINED,
                            "a branch cannot start there: " + failure.getMessage(),
                            new ErrorDetail.BranchStart(id, "not_retained"))
                    : failure;
        }
    }

    private static Commit start(GraphState state, String id) {
        Commit commit = find(state, id);
        String reason = switch (commit.kind()) {
            case UNPUBLISHED -> "unpublished_commit";
            case UNATTACHED -> "unattached_snapshot";
            case PUBLISHED -> state.ledger().isLive(commit.branch(), commit.line()) ? null : "branch_deleted";
        };
        if (reason != null) {
            throw new GraphException(
                    ErrorCode.BRANCH_START_REFUSED,
                    "a branch can start only at a published commit of a branch that exists, and %s is not one"
                            .formatted(id),
                    new ErrorDetail.BranchStart(id, reason));
        }
        return commit;
    }
}
