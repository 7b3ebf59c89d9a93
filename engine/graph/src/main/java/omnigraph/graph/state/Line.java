package omnigraph.graph.state;

import org.jspecify.annotations.Nullable;

/**
 * A run of commits, each the first parent of the next: one life of a branch, or a single commit that is off its branch.
 * A branch that is deleted and created again is a new line.
 *
 * @param kind that of its commits
 * @param home the id of the line of its branch, which is its own unless it is off that branch
 * @param fork the parent of its first commit. Only {@code main} has none
 * @param from the branch that it was started from
 */
public record Line(
        String id,
        String branch,
        Commit.Kind kind,
        String home,
        @Nullable Commit fork,
        @Nullable String from,
        long createdAtMicros) {

    public static final Line MAIN =
            new Line(Commit.MAIN, Commit.MAIN, Commit.Kind.PUBLISHED, Commit.MAIN, null, null, 0);

    public static Line ofBranch(String name, String from, Commit fork) {
        String id = Stamps.id();
        return new Line(id, name, Commit.Kind.PUBLISHED, id, fork, from, Stamps.micros());
    }

    /** A line for one commit that belongs to this line's branch, but does not move it. */
    public Line aside(Commit.Kind commitKind, Commit parent) {
        return new Line(Stamps.id(), branch, commitKind, home, parent, branch, Stamps.micros());
    }

    /** Its own commits have the generations after this one. */
    public long forkGeneration() {
        return fork == null ? 0 : fork.generation();
    }
}
