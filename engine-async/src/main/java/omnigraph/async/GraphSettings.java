package omnigraph.async;

import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.graph.GraphOptions;

/** Carries a process's limits into the graphs that it opens. */
public final class GraphSettings {
    private GraphSettings() {}

    public static GraphOptions from(Limits limits) {
        return GraphOptions.defaults()
                .withCacheBytes(limits.get(Limit.CACHE_BYTES))
                .withMutationTimeout(limits.duration(Limit.QUERY_TIMEOUT_SECONDS))
                .withWriteMaxBytes(limits.get(Limit.WRITE_MAX_BYTES))
                .withRecordMaxBytes(limits.get(Limit.LOAD_RECORD_MAX_BYTES))
                .withSourceLimits(limits.get(Limit.LOAD_SOURCE_MAX_BYTES), limits.duration(Limit.STREAM_IDLE_SECONDS))
                .withWriteQueueCapacity(Math.toIntExact(limits.get(Limit.WRITE_QUEUE_CAPACITY)))
                .withQueueTimeout(limits.duration(Limit.WRITE_QUEUE_TIMEOUT_SECONDS))
                .withMaxRebaseAttempts(Math.toIntExact(limits.get(Limit.MAX_REBASE_ATTEMPTS)))
                .withKeyRetention(limits.duration(Limit.IDEMPOTENCY_RETENTION_SECONDS));
    }
}
