package omnigraph.graph.merge;

import java.util.Locale;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.state.Commit;
import org.jspecify.annotations.Nullable;

/**
 * What a merge did, or would do.
 *
 * @param sourceCommit the id of the head that was merged
 * @param commit null for a dry run, and if the target was up to date
 * @param deleteFailure why the source was not deleted, if that was asked for
 */
public record MergeResult(
        Outcome outcome,
        String sourceCommit,
        @Nullable Commit commit,
        boolean sourceDeleted,
        @Nullable GraphException deleteFailure) {
    public enum Outcome {
        ALREADY_UP_TO_DATE,
        /** The target had the schema and the entities of the base. */
        FAST_FORWARD,
        MERGED;

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    MergeResult(Outcome outcome, String sourceCommit, @Nullable Commit commit) {
        this(outcome, sourceCommit, commit, false, null);
    }

    public MergeResult afterDelete(@Nullable GraphException failure) {
        return new MergeResult(outcome, sourceCommit, commit, failure == null, failure);
    }
}
