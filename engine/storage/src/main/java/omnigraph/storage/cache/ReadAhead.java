package omnigraph.storage.cache;

/**
 * Fetches ahead of one reader. Its window starts with the first miss, and doubles each time that the reader catches up
 * with it. So a cached range costs nothing here, and a slow client, which never catches up, draws little.
 */
final class ReadAhead {
    private static final int FIRST_WINDOW_BYTES = 2 * Extent.BLOCK_BYTES;
    private static final long MAX_WINDOW_BYTES = 32 << 20;
    private static final int WINDOWS_PER_CACHE = 8;

    private final DiskCache cache;
    private final Source source;
    private final RangeEnds ends;
    private long start;
    /** Nothing from here on is fetched unless it is read. */
    private long horizon;

    private long window;
    private long requested;

    ReadAhead(DiskCache cache, Source source, RangeEnds ends) {
        this.cache = cache;
        this.source = source;
        this.ends = ends;
    }

    void expect(long from, long to, long limit) {
        start = from;
        requested = from;
        horizon = to;
        window = 0;
        if (to < limit && ends.advance(source.name(), from, to)) {
            // A player asks for one range after another, so the next two are fetched along with this one.
            horizon = Math.min(limit, to + Math.min(2 * (to - from), mostWindow()));
            window = Math.min(horizon - from, mostWindow());
        }
    }

    long leftAfter(long position) {
        return Math.max(0, horizon - position);
    }

    /** How many bytes to fetch for a reader that has to wait at this position. */
    long missedAt(long position) {
        long left = leftAfter(position);
        // Waiting behind other readers says nothing of this one's speed, so what it has read bounds its window.
        long earned = Math.min(2 * window, 4 * (position - start));
        long least = left <= Fetchers.BUFFER_BYTES ? left : FIRST_WINDOW_BYTES;
        window = Math.max(window, Math.min(Math.max(least, earned), mostWindow()));
        long bytes = Math.min(left, requestBytes());
        requested = Math.max(requested, position + bytes);
        return bytes;
    }

    /** Never waits, and gives way to readers that do. */
    void reached(long position) {
        if (window == 0) {
            return;
        }
        requested = Math.max(requested, position);
        while (requested < Math.min(horizon, position + window) && !cache.blockFetchers.hasBacklog()) {
            int from = (int) (requested % Extent.BYTES);
            long bytes = Math.min(requestBytes() - from % Extent.BLOCK_BYTES, horizon - requested);
            int to = (int) Math.min(Extent.BYTES, from + bytes);
            Extent extent = Extent.at(cache, source.extentAt(requested));
            // If it fails, the reader fetches these bytes when it gets there, and learns why.
            var _ = extent.fetch(source, from, to, to);
            extent.release();
            requested += to - from;
        }
    }

    private long requestBytes() {
        return Math.clamp(window, Extent.BLOCK_BYTES, Fetchers.BUFFER_BYTES);
    }

    private long mostWindow() {
        return Math.min(MAX_WINDOW_BYTES, cache.capacity() / WINDOWS_PER_CACHE);
    }
}
