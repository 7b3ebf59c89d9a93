package omnigraph.dataplane;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import omnigraph.admission.Limits;
import omnigraph.dataplane.Client.Reply;
import omnigraph.dataplane.oidc.Issuer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class McpProtocolTest extends MonitoredFixture {
    private static final String PING = McpClient.request("ping", JsonObject.of());
    private static final String FIND =
            "query find($c: String) { match { $d: Dock { code: $c } } return { $d.slots as slots } }";

    @ParameterizedTest
    @CsvSource({"2024-11-05, 2024-11-05", "2025-11-25, 2025-11-25", "2099-01-01, 2025-11-25"})
    void agreesOnAVersion(String asked, String agreed) throws IOException {
        JsonObject result = reader("/mcp").result("initialize", JsonObject.of("protocolVersion", asked));
        assertThat(result.getString("protocolVersion")).isEqualTo(agreed);
        assertThat(result.getJsonObject("capabilities").fieldNames()).containsExactly("tools", "resources");
        assertThat(as("reader")
                        .post("/mcp", PING, "MCP-Protocol-Version: " + asked)
                        .status())
                .isEqualTo(asked.equals(agreed) ? 200 : 400);
    }

    @Test
    void aNotificationOrAResponseGetsAnEmpty202() throws IOException {
        Client client = as("writer");
        String head = headCommit();
        var withoutId = new JsonObject(
                McpClient.call("mutate", "graph", "bikes", "query", "query q() { insert Dock { code: \"n\" } }"));
        withoutId.remove("id");
        for (String message : List.of(
                "{\"jsonrpc\": \"2.0\", \"method\": \"notifications/initialized\"}",
                "{\"jsonrpc\": \"2.0\", \"id\": 1, \"result\": {}}",
                withoutId.encode())) {
            Reply reply = client.post("/mcp", message);
            assertThat(reply.status()).isEqualTo(202);
            assertThat(reply.body()).isEmpty();
            assertThat(reply.headers()).doesNotContainKey("Content-Type");
        }
        assertThat(headCommit()).isEqualTo(head);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'jsonrpc':                                                        | 400 | -32700 |
            [{'jsonrpc':'2.0','id':1,'method':'ping'}]                         | 400 | -32600 |
            {'jsonrpc':'2.0','id':null,'method':'ping'}                        | 400 | -32600 |
            {'id':'a','method':'ping'}                                         | 400 | -32600 | a
            {'jsonrpc':'2.0','id':'a'}                                         | 400 | -32600 | a
            {'jsonrpc':'2.0','id':'a','method':'ping','params':[]}             | 400 | -32600 | a
            {'jsonrpc':'2.0','id':'a','method':'prompts/list'}                 | 200 | -32601 | a
            {'jsonrpc':'2.0','id':'a','method':'tools/call'}                   | 200 | -32602 | a
            {'jsonrpc':'2.0','id':'a','method':'tools/call','params':{'name':'x'}} | 200 | -32602 | a
            """)
    void aBadMessageGetsItsCode(String message, int status, int code, String id) throws IOException {
        Reply reply = as("reader").post("/mcp", message.replace('\'', '"'));
        assertThat(reply.status()).isEqualTo(status);
        assertThat(reply.at("error", "code")).isEqualTo(code);
        assertThat(reply.at("id")).isEqualTo(id);
    }

    @Test
    void thereIsNoStreamAndNoSessionToEnd() throws IOException {
        for (String method : List.of("GET", "DELETE")) {
            Reply reply = as("reader").sendHead(method, "/mcp").reply();
            assertThat(reply.status()).isEqualTo(405);
            assertThat(reply.headers()).containsEntry("Allow", "POST");
        }
    }

    @Test
    void everySchemaIsAPlainObject() throws IOException {
        var tools = reader("/mcp").result("tools/list", JsonObject.of()).getJsonArray("tools");
        assertThat(tools).hasSize(25);
        assertThat(tools.encode()).doesNotContain("oneOf", "anyOf", "allOf", "$ref");
        for (int i = 0; i < tools.size(); i++) {
            JsonObject schema = tools.getJsonObject(i).getJsonObject("inputSchema");
            assertThat(schema.fieldNames()).containsExactly("type", "properties", "required", "additionalProperties");
            assertThat(schema.getString("type")).isEqualTo("object");
            assertThat(schema.getJsonArray("required").contains("graph")).isEqualTo(i >= 2);
            schema.getJsonObject("properties")
                    .forEach(property -> assertThat(((JsonObject) property.getValue()).getValue("type"))
                            .isInstanceOf(String.class));
        }
    }

    @Test
    void anArgumentMayArriveAsAJsonString() throws IOException {
        McpClient client = McpClient.ofBikes(as("reader"));
        JsonObject expected = client.ok("query", "query", FIND, "params", Map.of("c", "d7"));
        assertThat(expected.getJsonArray("rows").encode()).isEqualTo("[{\"slots\":7}]");

        assertThat(client.ok("query", "query", FIND, "params", "{\"c\": \"d7\"}", "offset", "0", "branch", null))
                .isEqualTo(expected);
        String all = JsonObject.of("query", FIND, "params", Map.of("c", "d7")).encode();
        assertThat(client.structured(
                        false, McpClient.request("tools/call", JsonObject.of("name", "query", "arguments", all))))
                .isEqualTo(expected);
        assertThat(client.ok("branches_list", "detailed", "true").fieldNames()).contains("details");
        assertThat(client.ok("changes_poll", "type", "[\"Dock\"]"))
                .isEqualTo(client.ok("changes_poll", "type", "Dock"));
    }

    @Test
    void aWrongArgumentIsNamed() throws IOException {
        McpClient client = McpClient.ofBikes(as("writer"));
        client.refused(400, "'params' is not valid JSON", "query", "query", FIND, "params", "{c: 1}");
        client.refused(400, "'params' must be a JSON object", "query", "query", FIND, "params", List.of());
        client.refused(400, "'offset' must be a whole number", "query", "query", FIND, "offset", -1);
        client.refused(400, "'query' must be a string", "query", "query", 1);
        client.refused(400, "'name'", "query");
        client.refused(400, "brnch", "mutate", "query", FIND, "brnch", "draft");
        client.refused(400, "needs the argument 'mode'", "load", "data", "");
        client.refused(400, "'bikes' alone", "schema", "graph", "trams");
        reader("/mcp").refused(400, "needs the argument 'graph'", "schema");
    }

    @ParameterizedTest
    @CsvSource({
        "localhost:8080, , 200",
        "10.1.2.3, , 200",
        "Graphs.internal, , 200",
        "graphs.example, , 200",
        "rebound.example, , 403",
        "rebound.example, http://rebound.example, 403",
        "localhost:8080, http://localhost:8080, 200",
        "localhost:8080, http://localhost:3000, 403",
        "localhost:8080, null, 403",
        "graphs.example, https://graphs.example, 200",
        "graphs.example, http://graphs.example, 403",
        "graphs.internal, https://app.example, 200"
    })
    void checksHostAndOriginDespiteAToken(String host, String origin, int status) throws IOException {
        var issuer = closing(new TestIssuer());
        Issuer plain = issuer.settings();
        var credentials = Credentials.fromEnvironment(
                Map.of("OMNIGRAPH_SERVER_BEARER_TOKEN", "t"),
                false,
                new Issuer(plain.url(), plain.audience(), plain.keySet(), "https://graphs.example/mcp"));
        var exposure = new Exposure(Set.of("https://app.example"), Set.of("graphs.internal"), null);
        Server guarded = closing(TestServer.start(graph, credentials, Limits.defaults(), exposure));
        try (var client = new Client(guarded.port(), "t")) {
            Reply reply = origin == null
                    ? client.post("/mcp", PING, "Host: " + host)
                    : client.post("/mcp", PING, "Host: " + host, "Origin: " + origin);
            assertThat(reply.status()).as(reply.body()).isEqualTo(status);
        }
    }

    @Test
    void aCallIsCountedByItsToolAndItsOutcome() throws Exception {
        Server watched = serving(listening(METRICS, Limits.defaults(), null));
        McpClient client = McpClient.ofBikes(as("reader", watched));
        client.ok("schema");
        client.refused(403, "", "branches_create", "name", "x");
        client.send(McpClient.call("invented"));
        client.send(PING);

        String series = "omnigraph_http_requests_seconds_count{method=\"POST\",route=\"/mcp#%s\",status=\"%d\"}";
        assertThat(scrape(watched))
                .containsEntry(series.formatted("schema", 200), 1.0)
                .containsEntry(series.formatted("branches_create", 403), 1.0)
                .containsEntry(series.formatted("unknown", 200), 1.0);
    }

    private McpClient reader(String path) throws IOException {
        return new McpClient(as("reader"), path);
    }
}
