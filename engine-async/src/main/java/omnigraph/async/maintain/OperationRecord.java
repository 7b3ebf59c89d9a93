package omnigraph.async.maintain;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import omnigraph.async.wire.Branches;
import omnigraph.async.wire.Wire;
import omnigraph.graph.maintain.OptimizeResult;
import org.jspecify.annotations.Nullable;

/** How far an optimize has come. It has a result once it has succeeded, and a reason if it has ended otherwise. */
public record OperationRecord(
        OptimizeOrder order,
        State state,
        @Nullable OptimizeResult result,
        @Nullable String reason) {

    public enum State {
        RUNNING,
        SUCCEEDED,
        FAILED,
        CANCELLED,
        UNSETTLED
    }

    static OperationRecord succeeded(String id, OptimizeResult result) {
        return new OperationRecord(new OptimizeOrder(id, result.asked()), State.SUCCEEDED, result, null);
    }

    /** The answer to any question about an operation of this graph, which may be unknown. */
    public static Wire lookup(@Nullable OperationRecord found, String graph) {
        return json -> {
            json.writeStringField("lookup", found == null ? "unknown" : "found");
            json.writeBooleanField("in_progress", found != null && found.isRunning());
            if (found != null) {
                Wire.writeField(json, "operation", _ -> found.writeFields(json, graph));
            }
        };
    }

    public boolean isRunning() {
        return state == State.RUNNING;
    }

    private void writeFields(JsonGenerator json, String graph) throws IOException {
        json.writeStringField("operation_id", order.id());
        json.writeStringField("graph", graph);
        json.writeStringField("settlement_branch", Branches.MAIN);
        Wire.writeField(json, "request", _ -> {
            json.writeStringField("kind", "optimize");
            Wire.writeTexts(json, "datasets", order.datasets());
        });
        json.writeStringField("state", state.name().toLowerCase(Locale.ROOT));
        if (result != null && result.commit() != null) {
            json.writeStringField("published_commit", result.commit().id());
        }
        Wire.writeOptional(json, "reason", reason);
        Wire.writeField(json, "outcome", _ -> {
            json.writeArrayFieldStart("datasets");
            for (OptimizeResult.Dataset dataset :
                    result == null ? List.<OptimizeResult.Dataset>of() : result.datasets()) {
                json.writeStartObject();
                json.writeStringField("type_key", dataset.typeKey());
                json.writeStringField("outcome", dataset.outcome().name().toLowerCase(Locale.ROOT));
                json.writeNumberField("duration_ms", dataset.millis());
                json.writeEndObject();
            }
            json.writeEndArray();
        });
    }
}
