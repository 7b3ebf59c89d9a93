package omnigraph.mcp;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.InputStream;
import omnigraph.async.wire.Wire;
import org.jspecify.annotations.Nullable;

/** The responses of JSON-RPC 2.0. An id is a String or an integer, and null if the request's could not be read. */
final class Rpc {
    static final int PARSE_ERROR = -32700,
            INVALID_REQUEST = -32600,
            METHOD_NOT_FOUND = -32601,
            INVALID_PARAMS = -32602,
            INTERNAL_ERROR = -32603,
            RESOURCE_NOT_FOUND = -32002;

    static final String VERSION = "2.0";

    private Rpc() {}

    static Wire result(Object id, Wire result) {
        return json -> {
            writeHead(json, id);
            Wire.writeField(json, "result", result);
        };
    }

    static Wire error(@Nullable Object id, int code, String message) {
        return error(id, code, message, null);
    }

    static Wire error(@Nullable Object id, int code, String message, @Nullable Wire data) {
        return json -> {
            writeHead(json, id);
            json.writeObjectFieldStart("error");
            json.writeNumberField("code", code);
            json.writeStringField("message", message);
            if (data != null) {
                Wire.writeField(json, "data", data);
            }
            json.writeEndObject();
        };
    }

    /** Keeps none of the other values. */
    static @Nullable Object idIn(InputStream message) {
        try (JsonParser json = new JsonFactory().createParser(message)) {
            json.nextToken();
            for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
                JsonToken value = json.nextToken();
                if (key.equals("id")) {
                    return value == JsonToken.VALUE_NUMBER_INT ? json.getNumberValue() : json.getValueAsString();
                }
                json.skipChildren();
            }
            return null;
        } catch (IOException _) {
            return null;
        }
    }

    private static void writeHead(JsonGenerator json, @Nullable Object id) throws IOException {
        json.writeStringField("jsonrpc", VERSION);
        json.writeObjectField("id", id);
    }
}
