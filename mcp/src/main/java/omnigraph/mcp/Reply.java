package omnigraph.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import omnigraph.admission.Limit;
import omnigraph.async.wire.Problem;
import omnigraph.async.wire.Wire;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.ErrorDetail;

/** Puts the outcome of one request into its response. */
public sealed interface Reply {
    Object id();

    /** Of the tool or the method. It is one of few, so it can label a metric. */
    String name();

    Wire success(Body body);

    Wire refusal(Problem problem);

    /** A refusal is a result too, so that the model gets to read it. */
    record OfTool(Object id, String name) implements Reply {
        @Override
        public Wire success(Body body) {
            return result(body, false);
        }

        @Override
        public Wire refusal(Problem problem) {
            return result(Body.of(describe(problem)), true);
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
        public Wire refusal(Problem problem) {
            int code = problem.code() == ErrorCode.NOT_FOUND ? Rpc.RESOURCE_NOT_FOUND : Rpc.INTERNAL_ERROR;
            return Rpc.error(id, code, problem.message(), describe(problem));
        }
    }

    /** What the route would have said. The two limits that no route has get codes of their own, and no status. */
    private static Wire describe(Problem problem) {
        if (problem.detail() instanceof ErrorDetail.ResourceLimit limit) {
            if (limit.resource().equals(Limit.MCP_RESULT_MAX_BYTES.setting())) {
                return describe(problem.message(), "result_too_large");
            }
            if (limit.resource().equals(Limit.MCP_WAIT_SECONDS.setting())) {
                return describe(problem.message(), "deadline_exceeded");
            }
        }
        return json -> {
            json.writeNumberField("status", problem.status());
            Wire.writeField(json, "error", problem);
        };
    }

    private static Wire describe(String message, String code) {
        return json -> Wire.writeField(json, "error", _ -> {
            json.writeStringField("error", message);
            json.writeStringField("code", code);
            Wire.writeField(json, "disposition", _ -> {
                json.writeStringField("effects", "none");
                json.writeStringField("action", "fix");
            });
        });
    }
}
