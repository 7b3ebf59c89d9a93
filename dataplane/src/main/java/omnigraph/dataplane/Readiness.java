package omnigraph.dataplane;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.Locale;
import omnigraph.async.wire.Wire;

/** Whether a balancer should send requests here, and why. The graphs that are neither blocked nor loading are open. */
record Readiness(
        Phase phase, boolean storeReachable, long revision, int graphs, int loading, int blocked, long graceSeconds)
        implements Wire {
    enum Phase {
        LOADING,
        RUNNING,
        STOPPING
    }

    enum Status {
        LOADING,
        SERVING,
        DEGRADED,
        BLOCKED,
        DRAINING
    }

    Status status() {
        return switch (phase) {
            case LOADING -> Status.LOADING;
            case STOPPING -> Status.DRAINING;
            case RUNNING -> {
                if (!storeReachable || (blocked > 0 && blocked == graphs - loading)) {
                    yield Status.BLOCKED;
                }
                yield blocked > 0 ? Status.DEGRADED : Status.SERVING;
            }
        };
    }

    boolean isReady() {
        return status() == Status.SERVING || status() == Status.DEGRADED;
    }

    @Override
    public void writeFields(JsonGenerator json) throws IOException {
        json.writeBooleanField("ready", isReady());
        json.writeStringField("status", status().name().toLowerCase(Locale.ROOT));
        json.writeBooleanField("store_reachable", storeReachable);
        json.writeNumberField("state_revision", revision);
        json.writeNumberField("served_graph_count", graphs);
        json.writeNumberField("ready_graph_count", isReady() ? graphs - loading - blocked : 0);
        json.writeNumberField("loading_graph_count", loading);
        json.writeNumberField("blocked_graph_count", blocked);
        json.writeNumberField("shutdown_grace_seconds", graceSeconds);
    }
}
