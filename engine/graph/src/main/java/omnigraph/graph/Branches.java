package omnigraph.graph;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Streams;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import omnigraph.graph.branch.BranchInfo;
import omnigraph.graph.branch.CreateBranch;
import omnigraph.graph.branch.DeleteBranch;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.merge.MergeBase;
import omnigraph.graph.merge.MergeOptions;
import omnigraph.graph.merge.MergeResult;
import omnigraph.graph.merge.Rights;
import omnigraph.graph.state.Branch;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.state.Line;
import omnigraph.graph.write.Submission;
import omnigraph.graph.write.WriteOptions;
import omnigraph.policy.Access;
import omnigraph.policy.Action;
import omnigraph.policy.Gate;
import org.jspecify.annotations.Nullable;

/** A graph's branches. Creating or deleting one makes no commit, and copies nothing. */
public final class Branches {
    private static final Comparator<Branch> BY_BYTES =
            Comparator.comparing(branch -> branch.name().getBytes(UTF_8), Arrays::compareUnsigned);

    private final Writes writes;
    private final Merges merges;

    Branches(Writes writes, Merges merges) {
        this.writes = writes;
        this.merges = merges;
    }

    /** In the order of their names' UTF-8 bytes. */
    public List<BranchInfo> list() {
        GraphState state = writes.latest();
        return Streams.stream(state.ledger().branches(""))
                .sorted(BY_BYTES)
                .map(branch -> describe(state, branch))
                .toList();
    }

    public boolean exists(String name) {
        return writes.latest().hasBranch(name, Blocking.ALLOWED);
    }

    public BranchInfo get(String name) {
        GraphState state = writes.latest();
        return describe(state, state.branch(name, Blocking.ALLOWED));
    }

    /** Starts a branch at the head of the options' branch. Never blocks. */
    public Submission<BranchInfo.Origin> create(WriteOptions from, String name) {
        var create = new CreateBranch(name, from.branch(), false);
        return writes.submit(_ -> new Access(from.actor(), Action.BRANCH_CREATE, from.branch(), name), from, create);
    }

    /** Starts a branch at a commit. The policy judges it as a fork of the branch that wrote that commit. Never blocks. */
    public Submission<BranchInfo.Origin> createAt(WriteOptions options, String name, String commitId) {
        return writes.submit(
                blocking -> {
                    blocking.check();
                    return checkMayCreateAt(writes.gate(), options.actor(), name, commitId);
                },
                options,
                new CreateBranch(name, commitId, true));
    }

    /**
     * For a server with a gate of its own: refuses a {@link #createAt} that the gate forbids, or that would show the
     * actor the past of a branch that they cannot read. Gives the access that it has allowed.
     */
    public Access checkMayCreateAt(Gate gate, @Nullable String actor, String name, String commitId) {
        Commit start = writes.latest().ledger().commit(commitId);
        String from = start == null ? name : start.branch();
        var access = new Access(actor, Action.BRANCH_CREATE, from, name);
        access.require(gate);
        if (new Rights(List.of(gate), actor, from, name).wouldDisclose()) {
            throw GraphState.commitNotFound(commitId);
        }
        return access;
    }

    /** Deletes the options' branch, and gives the id of its head. Branches that started from it stay. Never blocks. */
    public Submission<String> delete(WriteOptions options) {
        return writes.submit(
                _ -> Access.toward(options.actor(), Action.BRANCH_DELETE, options.branch()),
                options,
                new DeleteBranch(options.branch()));
    }

    /** Merges {@code source} into the options' branch, as one commit or not at all. The work is the caller's thread's. */
    public MergeResult merge(WriteOptions into, String source, MergeOptions how) {
        return merges.merge(into, source, how);
    }

    public MergeBase mergeBase(String source, String target) {
        return MergeBase.of(writes.latest(), source, target);
    }

    private static BranchInfo describe(GraphState state, Branch branch) {
        Line line = state.ledger().line(branch.line());
        return new BranchInfo(
                branch.name(),
                branch.head(),
                line.fork() == null
                        ? null
                        : new BranchInfo.Origin(
                                Objects.requireNonNull(line.from()), line.fork().id(), line.createdAtMicros()));
    }
}
