package omnigraph.graph.write;

import java.time.Duration;

/**
 * The sizes that decide where a write goes.
 *
 * @param overlayBytes past this a write goes to Lance instead of the log, and overlays are folded
 * @param writeMaxBytes the most that one write may hold in overlays while it runs
 * @param timeout for all the statements of one mutation, during which other writes wait
 */
public record WriteLimits(long overlayBytes, long writeMaxBytes, Duration timeout) {
    private static final int OVERLAY_HEADROOM = 8;

    public WriteLimits withWriteMaxBytes(long bytes) {
        return new WriteLimits(overlayBytes, bytes, timeout);
    }

    /** An overlay this large means that folding has fallen behind, and its next writer must do it. */
    long overdueBytes() {
        return OVERLAY_HEADROOM * overlayBytes;
    }
}
