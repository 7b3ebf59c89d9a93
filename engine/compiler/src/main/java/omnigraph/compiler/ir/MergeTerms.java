package omnigraph.compiler.ir;

import org.jspecify.annotations.Nullable;

/** The options of a merge or a revert, as its caller spelled them. */
public record MergeTerms(
        @Nullable String granularity,
        @Nullable String prefer,
        boolean dryRun,
        boolean asCommit,
        boolean deleteBranch) {}
