package omnigraph.graph;

import java.util.List;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.branch.DeleteBranch;
import omnigraph.graph.load.Leftovers;
import omnigraph.graph.merge.Merge;
import omnigraph.graph.merge.MergeOptions;
import omnigraph.graph.merge.MergeOptions.Effect;
import omnigraph.graph.merge.MergeResult;
import omnigraph.graph.merge.Origin;
import omnigraph.graph.merge.RevertResult;
import omnigraph.graph.merge.Rights;
import omnigraph.graph.reclaim.Lease;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.table.DataFiles;
import omnigraph.graph.write.Digest;
import omnigraph.graph.write.Guard;
import omnigraph.graph.write.WriteLimits;
import omnigraph.graph.write.WriteOptions;
import omnigraph.policy.Access;
import omnigraph.policy.Action;
import omnigraph.policy.Gate;

/** Runs a merge or a revert on its caller's thread, under the policy. */
public final class Merges {
    private final Writes writes;
    private final DataFiles files;
    private final WriteLimits limits;
    private final List<Gate> gates;

    Merges(Writes writes, DataFiles files, WriteLimits limits) {
        this(writes, files, limits, List.of(writes.gate()));
    }

    private Merges(Writes writes, DataFiles files, WriteLimits limits, List<Gate> gates) {
        this.writes = writes;
        this.files = files;
        this.limits = limits;
        this.gates = gates;
    }

    Merges behind(Gate door) {
        return new Merges(writes, files, limits, List.of(door, writes.gate()));
    }

    /** As {@link Branches#merge}. */
    public MergeResult merge(WriteOptions into, String source, MergeOptions how) {
        if (source.equals(into.branch())) {
            throw GraphException.invalidInput("the branch '%s' cannot be merged into itself".formatted(source));
        }
        var rights = new Rights(gates, into.actor(), source, into.branch());
        var access = new Access(into.actor(), Action.BRANCH_MERGE, source, into.branch());
        MergeResult result = run(into, new Origin.OtherBranch(source), how, rights, access);
        return how.effect() == Effect.DELETE_SOURCE ? deleteSource(into, source, result) : result;
    }

    /** As {@link Commits#revert}. */
    public RevertResult revert(WriteOptions options, String commit, MergeOptions how) {
        if (how.effect() == Effect.DELETE_SOURCE) {
            throw GraphException.invalidInput("a revert has no source branch to delete");
        }
        // What a commit changed is read under the rules of the branch that wrote it.
        Commit undone = writes.latest().ledger().commit(commit);
        var rights = new Rights(
                gates, options.actor(), undone == null ? options.branch() : undone.branch(), options.branch());
        if (rights.wouldDisclose()) {
            throw GraphState.commitNotFound(commit);
        }
        Access access = Access.toward(options.actor(), Action.CHANGE, options.branch());
        MergeResult result = run(options, new Origin.Undoing(commit), how, rights, access);
        return new RevertResult(result.outcome() != MergeResult.Outcome.ALREADY_UP_TO_DATE, result.commit());
    }

    private MergeResult run(WriteOptions options, Origin origin, MergeOptions how, Rights rights, Access access) {
        Merge merge = new Merge(options, origin, how, writes::latest, rights, limits, new Leftovers(files));
        if (how.effect() != Effect.DRY_RUN) {
            rights.require(access);
            rights.requireNoDisclosure();
            return writes.run(options, access, merge, merge::commit);
        }
        rights.requireReadOnBoth();
        GraphState state = writes.latest();
        Guard.checkHead(state, options);
        try (Lease _ = writes.leases().take(state)) {
            return merge.preview(state);
        }
    }

    /** A write of its own, with a key of its own, so that a repeat of the merge finishes it or recalls it. */
    public MergeResult deleteSource(WriteOptions into, String source, MergeResult merged) {
        var rights = new Rights(gates, into.actor(), source, into.branch());
        String key = into.idempotencyKey() == null
                ? null
                : new Digest().add("delete source").add(into.idempotencyKey()).finish();
        try {
            var options = new WriteOptions(source, into.actor(), key, merged.sourceCommit());
            rights.require(Access.toward(into.actor(), Action.BRANCH_DELETE, source));
            writes.commit(options, new DeleteBranch(source));
            return merged.afterDelete(null);
        } catch (GraphException failure) {
            return merged.afterDelete(failure);
        }
    }
}
