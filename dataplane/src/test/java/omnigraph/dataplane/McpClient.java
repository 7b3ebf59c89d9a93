package omnigraph.dataplane;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.util.List;

/** Speaks to {@code /mcp} a message at a time. Arguments are pairs of a name and a value. */
record McpClient(Client http, String path, List<String> headers) {
    McpClient(Client http, String path, String... headers) {
        this(http, path, List.of(headers));
    }

    /** One that names {@code bikes} in its URL. */
    static McpClient ofBikes(Client http) {
        return new McpClient(http, "/mcp?graph=bikes");
    }

    static String request(String method, JsonObject params) {
        return JsonObject.of("jsonrpc", "2.0", "id", 7, "method", method, "params", params)
                .encode();
    }

    static String call(String tool, Object... arguments) {
        var given = new JsonObject();
        for (int i = 0; i < arguments.length; i += 2) {
            given.put((String) arguments[i], arguments[i + 1]);
        }
        return request("tools/call", JsonObject.of("name", tool, "arguments", given));
    }

    JsonObject send(String message) throws IOException {
        Client.Reply reply = http.post(path, message, headers.toArray(String[]::new));
        assertThat(reply.status()).as(reply.body()).isEqualTo(200);
        assertThat(reply.headers())
                .containsEntry("Content-Type", "application/json")
                .doesNotContainKeys("Omnigraph-Http-Api", "Mcp-Session-Id");
        var response = new JsonObject(reply.body());
        assertThat(response.getValue("id")).isEqualTo(7);
        return response;
    }

    JsonObject result(String method, JsonObject params) throws IOException {
        JsonObject response = send(request(method, params));
        assertThat(response.getValue("error")).isNull();
        return response.getJsonObject("result");
    }

    JsonObject ok(String tool, Object... arguments) throws IOException {
        return structured(false, call(tool, arguments));
    }

    /** Gives the error body. {@code status} is null for the codes that no route has. */
    JsonObject refused(Integer status, String text, String tool, Object... arguments) throws IOException {
        JsonObject refusal = structured(true, call(tool, arguments));
        assertThat(refusal.getInteger("status")).as(refusal.encode()).isEqualTo(status);
        assertThat(refusal.getJsonObject("error").getString("error")).contains(text);
        return refusal.getJsonObject("error");
    }

    JsonObject structured(boolean isError, String message) throws IOException {
        JsonObject response = send(message), result = response.getJsonObject("result");
        assertThat(result).as(response.encode()).isNotNull();
        assertThat(result.getBoolean("isError")).as(result.encode()).isEqualTo(isError);
        JsonObject body = result.getJsonObject("structuredContent");
        assertThat(new JsonObject(
                        result.getJsonArray("content").getJsonObject(0).getString("text")))
                .isEqualTo(body);
        return body;
    }
}
