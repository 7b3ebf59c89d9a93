package omnigraph.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Objects;
import omnigraph.admission.Limit;
import omnigraph.async.wire.Problem;
import omnigraph.async.wire.Wire;
import omnigraph.compiler.error.ErrorDetail;
import org.jspecify.annotations.Nullable;

/** Puts the outcome of one request into its response. */
public sealed interface Reply {
    Object id();

    /** Of the tool or the method. It is one of few, so it can label a metric. */
    String name();

    Wire success(Body body);

    /** {@code errorBody} is JSON. {@code status} is null for a failure that no route has. */
    Wire refusal(@Nullable Integer status, String message, byte[] errorBody);

    /** What the route would have said, but for the two limits that are the protocol's own. */
    default Wire refusal(Problem problem) {
        String limit = problem.detail() instanceof ErrorDetail.ResourceLimit passed ? passed.resource() : "";
        if (limit.equals(Limit.MCP_RESULT_MAX_BYTES.setting())) {
            return ownRefusal(problem.message(), "result_too_large");
        }
        if (limit.equals(Limit.MCP_WAIT_SECONDS.setting())) {
            return ownRefusal(problem.message(), "deadline_exceeded");
        }
        return refusal(problem.status(), problem.message(), problem.toJson());
    }

    /** A refusal is a result too, so that the model gets to read it. */
    record OfTool(Object id, String name) implements Reply {
        @Override
        public Wire success(Body body) {
            return result(body, false);
        }

        @Override
        public Wire refusal(@Nullable Integer status, String message, byte[] errorBody) {
            return result(Body.of(describe(status, errorBody)), true);
        }

        private Wire result(Body body, boolean isError) {
            return Rpc.result(id, json -> {
                byte[] bytes = body.bytes();
                json.writeArrayFieldStart("content");
                Wire.write(json, _ -> {
                    json.writeStringField("type", "text");
                    json.writeFieldName("text");
                    json.writeUTF8String(bytes, 0, bytes.length);
                });
                json.writeEndArray();
                json.writeFieldName("structuredContent");
                json.writeRawValue(new String(bytes, UTF_8));
                json.writeBooleanField("isError", isError);
            });
        }
    }

    record OfResource(Object id, String uri, String mediaType) implements Reply {
        @Override
        public String name() {
            return "resources/read";
        }

        @Override
        public Wire success(Body body) {
            return Rpc.result(id, json -> {
                byte[] bytes = body.bytes();
                json.writeArrayFieldStart("contents");
                Wire.write(json, _ -> {
                    json.writeStringField("uri", uri);
                    json.writeStringField("mimeType", mediaType);
                    json.writeFieldName("text");
                    json.writeUTF8String(bytes, 0, bytes.length);
                });
                json.writeEndArray();
            });
        }

        @Override
        public Wire refusal(@Nullable Integer status, String message, byte[] errorBody) {
            int code = Objects.equals(status, 404) ? Rpc.RESOURCE_NOT_FOUND : Rpc.INTERNAL_ERROR;
            return Rpc.error(id, code, message, describe(status, errorBody));
        }
    }

    private Wire ownRefusal(String message, String code) {
        Wire body = json -> {
            json.writeStringField("error", message);
            json.writeStringField("code", code);
            Wire.writeField(json, "disposition", _ -> {
                json.writeStringField("effects", "none");
                json.writeStringField("action", "fix");
            });
        };
        return refusal(null, message, body.toJson());
    }

    private static Wire describe(@Nullable Integer status, byte[] errorBody) {
        return json -> {
            if (status != null) {
                json.writeNumberField("status", status);
            }
            json.writeFieldName("error");
            // Outside strings a line end means nothing, and inside them JSON has none.
            json.writeRawValue(new String(errorBody, UTF_8).replace('\n', ' '));
        };
    }
}
