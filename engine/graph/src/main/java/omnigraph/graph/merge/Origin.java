package omnigraph.graph.merge;

/** What a merge brings into its target. */
public sealed interface Origin {
    /** The changes of this branch. */
    record OtherBranch(String name) implements Origin {}

    /** The opposite of this commit. */
    record Undoing(String commit) implements Origin {}
}
