package omnigraph.graph.changes;

import omnigraph.compiler.error.GraphException;

/** A page ends at so many changes, or before it would pass so many bytes, Blobs counted. One change always fits. */
public record PageSize(int changes, long bytes) {
    public static final int MAX_CHANGES = 8192;
    public static final PageSize DEFAULT = new PageSize(1000, 8L << 20);

    public PageSize {
        check(changes);
    }

    public static PageSize of(long changes) {
        return new PageSize(check(changes), DEFAULT.bytes);
    }

    private static int check(long changes) {
        if (changes < 1) {
            throw GraphException.invalidInput("the limit of a page is at least 1");
        }
        if (changes > MAX_CHANGES) {
            throw GraphException.limitExceeded("change_page_max_changes", MAX_CHANGES, changes);
        }
        return (int) changes;
    }
}
