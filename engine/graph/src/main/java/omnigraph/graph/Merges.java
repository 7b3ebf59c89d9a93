package omnigraph.graph;

import omnigraph.compiler.error.GraphException;
import omnigraph.graph.branch.DeleteBranch;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.load.Leftovers;
import omnigraph.graph.merge.Merge;
import omnigraph.graph.merge.MergeOptions;
import omnigraph.graph.merge.MergeOptions.Effect;
import omnigraph.graph.merge.MergeResult;
import omnigraph.graph.merge.Origin;
import omnigraph.graph.merge.RevertResult;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.table.DataFiles;
import omnigraph.graph.write.Digest;
import omnigraph.graph.write.Guard;
import omnigraph.graph.write.WriteLimits;
import omnigraph.graph.write.WriteOptions;
import omnigraph.policy.Access;
import omnigraph.policy.Action;
import omnigraph.policy.Decision;

/** Runs a merge or a revert on its caller's thread, under the policy. */
record Merges(Writes writes, DataFiles files, WriteLimits limits) {
    MergeResult merge(WriteOptions into, String source, MergeOptions how) {
        if (source.equals(into.branch())) {
            throw GraphException.invalidInput("the branch '%s' cannot be merged into itself".formatted(source));
        }
        var access = new Access(into.actor(), Action.BRANCH_MERGE, source, into.branch());
        MergeResult result = run(into, new Origin.OtherBranch(source), source, how, access);
        return how.effect() == Effect.DELETE_SOURCE ? deleteSource(into, source, result) : result;
    }

    RevertResult revert(WriteOptions options, String commit, MergeOptions how) {
        if (how.effect() == Effect.DELETE_SOURCE) {
            throw GraphException.invalidInput("a revert has no source branch to delete");
        }
        Access access = Access.toward(options.actor(), Action.CHANGE, options.branch());
        MergeResult result = run(options, new Origin.Undoing(commit), options.branch(), how, access);
        return new RevertResult(result.outcome() != MergeResult.Outcome.ALREADY_UP_TO_DATE, result.commit());
    }

    private MergeResult run(WriteOptions options, Origin origin, String source, MergeOptions how, Access access) {
        Access readSource = Access.of(options.actor(), Action.READ, source);
        Access readTarget = Access.of(options.actor(), Action.READ, options.branch());
        Merge.Rights rights = new Merge.Rights() {
            @Override
            public boolean mayReadBoth() {
                return writes.gate().decide(readSource) == Decision.ALLOW
                        && writes.gate().decide(readTarget) == Decision.ALLOW;
            }

            @Override
            public void requireSchemaApply() {
                writes.authorize(options, Action.SCHEMA_APPLY, Blocking.ALLOWED);
            }
        };
        Merge merge = new Merge(options, origin, how, writes::latest, rights, limits, new Leftovers(files));
        if (how.effect() != Effect.DRY_RUN) {
            return writes.run(options, access, merge, merge::commit);
        }
        writes.authorize(readSource, Blocking.ALLOWED);
        writes.authorize(readTarget, Blocking.ALLOWED);
        GraphState state = writes.latest();
        Guard.checkHead(state, options);
        return merge.preview(state);
    }

    /** A write of its own, with a key of its own, so that a repeat of the merge finishes it or recalls it. */
    private MergeResult deleteSource(WriteOptions into, String source, MergeResult merged) {
        String key = into.idempotencyKey() == null
                ? null
                : new Digest().add("delete source").add(into.idempotencyKey()).finish();
        try {
            var options = new WriteOptions(source, into.actor(), key, merged.sourceCommit());
            writes.authorize(options, Action.BRANCH_DELETE, Blocking.ALLOWED);
            writes.commit(options, new DeleteBranch(source));
            return merged.afterDelete(null);
        } catch (GraphException failure) {
            return merged.afterDelete(failure);
        }
    }
}
