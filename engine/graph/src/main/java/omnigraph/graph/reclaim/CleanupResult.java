package omnigraph.graph.reclaim;

import java.util.Map;

/** What a cleanup removed, or about what it would. {@code freed} has every kind, in order. */
public record CleanupResult(Outcome outcome, long commitsRemoved, long commitsKept, Map<Kind, Long> freed) {
    public enum Outcome {
        /** Nothing was changed. */
        PREVIEWED,
        COMPLETED,
        /** The commits are removed, but long work still needs their files. The next cleanup deletes them. */
        DEFERRED
    }

    public enum Kind {
        /** Lance's files, and key trees. */
        TABLES,
        BLOBS,
        /** The log and checkpoints. */
        HISTORY,
        /** What unfinished writes left. */
        TEMPORARY
    }

    public long bytesFreed() {
        return freed.values().stream().mapToLong(Long::longValue).sum();
    }
}
