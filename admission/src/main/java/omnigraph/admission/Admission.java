package omnigraph.admission;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** The lanes of one process. They are separate so that a flood of one kind of work leaves room for the others. */
public record Admission(Lane ingress, Lane reads, Lane writes, Lane uploads, Lane downloads, Lane egress) {
    private static final Duration DRAIN_POLL = Duration.ofMillis(5);

    public static Admission within(Limits limits) {
        return new Admission(
                new Lane(limits, Limit.INGRESS_INFLIGHT_MAX, Limit.INGRESS_BYTES_MAX),
                new Lane(limits, Limit.READ_INFLIGHT_MAX, Limit.READ_BYTES_MAX),
                new Lane(limits, Limit.WRITE_INFLIGHT_MAX, Limit.WRITE_INFLIGHT_BYTES_MAX),
                new Lane(limits, Limit.UPLOAD_INFLIGHT_MAX, Limit.UPLOAD_BYTES_MAX),
                new Lane(limits, Limit.DOWNLOAD_INFLIGHT_MAX, Limit.DOWNLOAD_BYTES_MAX),
                new Lane(limits, Limit.EGRESS_INFLIGHT_MAX, Limit.EGRESS_BYTES_MAX));
    }

    public Map<String, Lane> lanesByName() {
        return Map.of(
                "ingress",
                ingress,
                "read",
                reads,
                "write",
                writes,
                "upload",
                uploads,
                "download",
                downloads,
                "egress",
                egress);
    }

    public long inFlight() {
        return lanes().stream().mapToLong(Lane::inFlight).sum();
    }

    /** Refuses new work and waits for the rest. Returns false if some was still running at the deadline. */
    public boolean drain(Deadline deadline) {
        lanes().forEach(Lane::close);
        while (inFlight() > 0 && !deadline.hasPassed()) {
            LockSupport.parkNanos(DRAIN_POLL.toNanos());
        }
        return inFlight() == 0;
    }

    /** Those that hold work. Egress holds only its answers, which must still go out during a drain. */
    private List<Lane> lanes() {
        return List.of(ingress, reads, writes, uploads, downloads);
    }
}
