package omnigraph.graph.changes;

/** What is left of one page. */
final class Room {
    /** Bounds the time of a page among entities that were rewritten alike, or that the filter leaves out. */
    private static final int MAX_PASSED = 1 << 18;

    private final PageSize size;
    private int changes;
    private long bytes;
    private int passed;

    Room(PageSize size) {
        this.size = size;
    }

    int changesLeft() {
        return Math.max(0, size.changes() - changes);
    }

    /** False if the change belongs on the next page. */
    boolean take(EntityChange change) {
        bytes += change.bytes();
        return ++changes == 1 || (changes <= size.changes() && bytes <= size.bytes());
    }

    /** Counts an entity that gave no change. False if the page has looked long enough. */
    boolean pass() {
        return ++passed < MAX_PASSED;
    }
}
