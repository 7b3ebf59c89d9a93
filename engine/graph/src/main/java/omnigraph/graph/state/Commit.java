package omnigraph.graph.state;

import org.jspecify.annotations.Nullable;

/**
 * One step in a branch's history.
 *
 * @param branch the name of the branch that it was written on, or for
 * @param line the id of its {@link Line}
 * @param generation 1 for the commit that created the graph, and otherwise one more than its parent's
 * @param root for an unattached commit, its nearest published ancestor
 */
public record Commit(
        String id,
        String branch,
        String line,
        long generation,
        @Nullable String parent,
        @Nullable String mergedParent,
        @Nullable String actor,
        long createdAtMicros,
        Kind kind,
        @Nullable String root) {

    public static final String MAIN = "main";

    public enum Kind {
        PUBLISHED,
        /** Off its branch until it is published, which is possible only while that branch stays where it is. */
        UNPUBLISHED,
        /** Off its branch for good. */
        UNATTACHED
    }

    public static Commit first() {
        return new Commit(
                Stamps.id(), MAIN, Line.MAIN.id(), 1, null, null, null, Stamps.micros(), Kind.PUBLISHED, null);
    }

    public Position position() {
        return new Position(line, generation);
    }

    /** This unpublished commit, as the next on its branch's line. */
    public Commit publishedOn(Line home) {
        return new Commit(
                id, branch, home.id(), generation, parent, mergedParent, actor, createdAtMicros, Kind.PUBLISHED, null);
    }

    Commit childOn(Line childLine, @Nullable String childActor, @Nullable String merged) {
        String childRoot = childLine.kind() != Kind.UNATTACHED ? null : root == null ? id : root;
        return new Commit(
                Stamps.id(),
                childLine.branch(),
                childLine.id(),
                generation + 1,
                id,
                merged,
                childActor,
                Stamps.micros(),
                childLine.kind(),
                childRoot);
    }
}
