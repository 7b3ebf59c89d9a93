package omnigraph.graph.index;

/** Where one node's edges lie in an {@link Adjacency}, packed in a long that is never zero. */
public final class Span {
    private static final long KNOWN = 1;
    private static final long PARALLEL = 2;
    private static final int SIZE_SHIFT = 2;

    static final long EMPTY = KNOWN;

    private Span() {}

    static long of(int start, int size, boolean hasParallelEdges) {
        return (long) start << Integer.SIZE | (long) size << SIZE_SHIFT | (hasParallelEdges ? PARALLEL : 0) | KNOWN;
    }

    public static int start(long span) {
        return (int) (span >>> Integer.SIZE);
    }

    public static int size(long span) {
        return (int) span >>> SIZE_SHIFT;
    }

    public static boolean hasParallelEdges(long span) {
        return (span & PARALLEL) != 0;
    }
}
