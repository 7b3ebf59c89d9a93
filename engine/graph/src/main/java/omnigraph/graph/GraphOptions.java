package omnigraph.graph;

/**
 * The sizes with which a graph is opened. None changes an answer.
 *
 * @param cacheBytes the budget for decoded columns, indexes and adjacency
 * @param overlayBytes how much the overlays of a branch hold before they are folded
 * @param checkpointBytes how much the log grows between checkpoints
 * @param writeMaxBytes how much one mutation may hold in memory; a statement that changes many rows holds none
 * @param recordMaxBytes the size of one record of a load, not counting its Blobs
 * @param writeQueueCapacity how many writes may wait for their turn
 */
public record GraphOptions(
        long cacheBytes,
        long overlayBytes,
        long checkpointBytes,
        long writeMaxBytes,
        long recordMaxBytes,
        int writeQueueCapacity) {

    public static GraphOptions defaults() {
        return new GraphOptions(Runtime.getRuntime().maxMemory() / 3, 4L << 20, 4L << 20, 32L << 20, 64L << 20, 8192);
    }

    public GraphOptions withCacheBytes(long bytes) {
        return new GraphOptions(
                bytes, overlayBytes, checkpointBytes, writeMaxBytes, recordMaxBytes, writeQueueCapacity);
    }

    public GraphOptions withUpkeep(long newOverlayBytes, long newCheckpointBytes) {
        return new GraphOptions(
                cacheBytes, newOverlayBytes, newCheckpointBytes, writeMaxBytes, recordMaxBytes, writeQueueCapacity);
    }

    public GraphOptions withLimits(long newWriteMaxBytes, long newRecordMaxBytes, int newWriteQueueCapacity) {
        return new GraphOptions(
                cacheBytes, overlayBytes, checkpointBytes, newWriteMaxBytes, newRecordMaxBytes, newWriteQueueCapacity);
    }
}
