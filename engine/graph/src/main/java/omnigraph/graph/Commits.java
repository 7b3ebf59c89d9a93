package omnigraph.graph;

import com.google.common.collect.Streams;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import omnigraph.graph.branch.DropCommit;
import omnigraph.graph.branch.PublishCommit;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.merge.MergeOptions;
import omnigraph.graph.merge.RevertResult;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.state.Ledger;
import omnigraph.graph.write.WriteOptions;
import omnigraph.policy.Access;
import omnigraph.policy.Action;

/** A graph's history. */
public final class Commits {
    private final Writes writes;
    private final Merges merges;

    Commits(Writes writes, Merges merges) {
        this.writes = writes;
        this.merges = merges;
    }

    public Commit get(String id) {
        return writes.latest().commit(id);
    }

    /** The branch that a commit was written on or for, even if the commit can no longer be read. */
    public Optional<String> branchOf(String id) {
        GraphState state = writes.coordinator().knowing(id);
        writes.guard().checkRelease(state);
        return Optional.ofNullable(state.ledger().commit(id)).map(Commit::branch);
    }

    /** A branch's head and its first parents, newest first, as far back as they are retained. Read as they are reached. */
    public Stream<Commit> history(String branch) {
        GraphState state = writes.latest();
        return firstParents(
                state.ledger(), state.branch(branch, Blocking.ALLOWED).head());
    }

    /** The same from one of those commits on. */
    public Stream<Commit> history(String branch, String fromCommit) {
        GraphState state = writes.latest();
        Commit head = state.branch(branch, Blocking.ALLOWED).head();
        Commit from = state.commit(fromCommit);
        if (!state.ledger().isFirstParentAncestor(from, head)) {
            throw GraphState.commitNotFound(fromCommit);
        }
        return firstParents(state.ledger(), from);
    }

    /** The branch's commits of this kind that are off it and can be read, newest first. */
    public List<Commit> offBranch(String branch, Commit.Kind kind) {
        GraphState state = writes.latest();
        return Streams.stream(state.ledger()
                        .aside(state.branch(branch, Blocking.ALLOWED).line()))
                .filter(commit -> commit.kind() == kind && (kind == Commit.Kind.UNATTACHED || state.canPublish(commit)))
                .toList()
                .reversed();
    }

    /** Makes an unpublished commit the head of its branch, unless that has moved. */
    public Commit publish(WriteOptions options, String id) {
        Commit commit = writes.latest().ledger().commit(id);
        if (commit == null || !allows(options, Action.COMMIT_PUBLISH, commit)) {
            throw GraphState.commitNotFound(id);
        }
        return writes.commit(options.withBranch(commit.branch()), new PublishCommit(id, commit));
    }

    /** Removes an unpublished commit, or an unattached one and all that follow it. Gives their number. */
    public long drop(WriteOptions options, String id) {
        Commit commit = writes.latest().ledger().commit(id);
        // One that is gone may be this caller's own earlier drop, whose receipt they are then given.
        if (commit == null ? options.idempotencyKey() == null : !allows(options, Action.COMMIT_DROP, commit)) {
            throw GraphState.commitNotFound(id);
        }
        return writes.commit(options.withBranch(Commit.MAIN), new DropCommit(id));
    }

    /** Makes the commit that undoes another, on the options' branch, which must contain it. */
    public RevertResult revert(WriteOptions options, String id, MergeOptions how) {
        return merges.revert(options, id, how);
    }

    private static Stream<Commit> firstParents(Ledger ledger, Commit newest) {
        return Stream.iterate(
                newest, Objects::nonNull, commit -> commit.parent() == null ? null : ledger.commit(commit.parent()));
    }

    /** One who may not is not told that the commit exists. */
    private boolean allows(WriteOptions options, Action action, Commit commit) {
        return Access.toward(options.actor(), action, commit.branch()).isAllowedBy(writes.gate());
    }
}
