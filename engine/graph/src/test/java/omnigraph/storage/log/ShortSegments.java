package omnigraph.storage.log;

import java.nio.file.Path;

/** The local log with segments so short that a few commits fill one. */
public final class ShortSegments {
    private static final int SEGMENT_BYTES = 4 << 10;

    private ShortSegments() {}

    public static CommitLog open(Path root) {
        return LocalCommitLog.open(root, SEGMENT_BYTES);
    }
}
