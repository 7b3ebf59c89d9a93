package omnigraph.graph;

import java.time.Duration;
import omnigraph.graph.exec.QueryControl;
import omnigraph.graph.write.WriteLimits;

/**
 * The sizes with which a graph is opened. None changes an answer.
 *
 * @param cacheBytes the budget for decoded columns, indexes and adjacency
 * @param checkpointBytes how much the log grows between checkpoints
 * @param recordMaxBytes the size of one record of a load, not counting its Blobs
 * @param writeQueueCapacity how many writes may wait for their turn
 */
public record GraphOptions(
        long cacheBytes, long checkpointBytes, long recordMaxBytes, int writeQueueCapacity, WriteLimits writes) {

    public static GraphOptions defaults() {
        return new GraphOptions(
                Runtime.getRuntime().maxMemory() / 3,
                4L << 20,
                64L << 20,
                8192,
                new WriteLimits(4L << 20, 32L << 20, QueryControl.DEFAULT_TIMEOUT));
    }

    public long overlayBytes() {
        return writes.overlayBytes();
    }

    public long writeMaxBytes() {
        return writes.writeMaxBytes();
    }

    public GraphOptions withCacheBytes(long bytes) {
        return new GraphOptions(bytes, checkpointBytes, recordMaxBytes, writeQueueCapacity, writes);
    }

    public GraphOptions withUpkeep(long newOverlayBytes, long newCheckpointBytes) {
        var newWrites = new WriteLimits(newOverlayBytes, writes.writeMaxBytes(), writes.timeout());
        return new GraphOptions(cacheBytes, newCheckpointBytes, recordMaxBytes, writeQueueCapacity, newWrites);
    }

    public GraphOptions withLimits(long newWriteMaxBytes, long newRecordMaxBytes, int newWriteQueueCapacity) {
        return new GraphOptions(
                cacheBytes,
                checkpointBytes,
                newRecordMaxBytes,
                newWriteQueueCapacity,
                writes.withWriteMaxBytes(newWriteMaxBytes));
    }

    public GraphOptions withMutationTimeout(Duration timeout) {
        var newWrites = new WriteLimits(writes.overlayBytes(), writes.writeMaxBytes(), timeout);
        return new GraphOptions(cacheBytes, checkpointBytes, recordMaxBytes, writeQueueCapacity, newWrites);
    }
}
