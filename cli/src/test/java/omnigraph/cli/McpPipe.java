package omnigraph.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.Writer;
import java.util.Map;
import java.util.stream.Stream;

/** A process of {@code omnigraph mcp}. Every line that it prints must be JSON. */
record McpPipe(Omnigraph.Running running) implements AutoCloseable {
    static McpPipe start(Omnigraph omnigraph, Object... options) throws IOException {
        return new McpPipe(omnigraph.start(
                Stream.concat(Stream.of("mcp"), Stream.of(options)).toArray()));
    }

    static String request(int id, String method, Object params) throws IOException {
        return "{\"method\":\"%s\",\"params\":%s,\"jsonrpc\":\"2.0\",\"id\":%d}"
                .formatted(method, Omnigraph.JSON.writeValueAsString(params), id);
    }

    static String call(int id, String tool, Object arguments) throws IOException {
        return request(id, "tools/call", Map.of("name", tool, "arguments", arguments));
    }

    McpPipe send(String line) throws IOException {
        Writer input = running.process().outputWriter();
        input.append(line).append('\n').flush();
        return this;
    }

    JsonNode next() throws IOException {
        return Omnigraph.JSON.readTree(running.process().inputReader().readLine());
    }

    /** The body of the result, or of the refusal. */
    JsonNode use(String tool, Object arguments) throws IOException {
        return send(call(1, tool, arguments)).next().at("/result/structuredContent");
    }

    @Override
    public void close() {
        running.close();
    }
}
