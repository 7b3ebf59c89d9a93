package omnigraph.graph.write;

/**
 * The sizes that decide where a write goes.
 *
 * @param overlayBytes past this a write goes to Lance instead of the log, and overlays are folded
 * @param writeMaxBytes the most that one write may hold in overlays while it runs
 */
public record WriteLimits(long overlayBytes, long writeMaxBytes) {
    private static final int OVERLAY_HEADROOM = 8;

    /** An overlay this large means that folding has fallen behind, and its next writer must do it. */
    long overdueBytes() {
        return OVERLAY_HEADROOM * overlayBytes;
    }
}
