package omnigraph.async;

import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.graph.GraphOptions;

/** Carries a process's limits into the graphs that it opens. */
public final class GraphSettings {
    private GraphSettings() {}

    public static GraphOptions from(Limits limits) {
        GraphOptions defaults = GraphOptions.defaults();
        // Admission is what refuses a write, so the queue has room for all that it lets in.
        long admitted = limits.get(Limit.WRITE_INFLIGHT_MAX) + limits.get(Limit.UPLOAD_INFLIGHT_MAX);
        return defaults.withCacheBytes(limits.get(Limit.CACHE_BYTES))
                .withMutationTimeout(limits.duration(Limit.QUERY_TIMEOUT_SECONDS))
                .withWriteMaxBytes(limits.get(Limit.WRITE_MAX_BYTES))
                .withRecordMaxBytes(limits.get(Limit.LOAD_RECORD_MAX_BYTES))
                .withWriteQueueCapacity(Math.clamp(admitted, defaults.writeQueueCapacity(), 65_536));
    }
}
