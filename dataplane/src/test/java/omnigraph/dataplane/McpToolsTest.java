package omnigraph.dataplane;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Each tool beside its route. The tools come from the server's own list, so a new one must be given an entry here. */
class McpToolsTest extends OwnedClusterFixture {
    private static final String INSERT = "query q() { insert Dock { code: \"c\" } }";

    private final List<Client> opened = new ArrayList<>();
    private final Map<String, Read> reads = new HashMap<>();
    private final Map<String, Object[]> others = new HashMap<>();
    private McpClient owner;

    private record Read(String route, List<Object> given) {
        Read(String route, Object... arguments) {
            this(route, List.of(arguments));
        }

        Object[] arguments() {
            return given.toArray();
        }
    }

    @BeforeAll
    void addABlobAndABranch() throws IOException {
        owner = as("owner");
        String commit = commitOf(owner.ok("load", "mode", "append", "data", dock("a", "héllo")));
        owner.ok("branches_create", "name", "side");
        owner.ok("mutate", "query", INSERT, "branch", "side");

        reads.put("health", new Read("/healthz"));
        reads.put("schema", new Read("schema?branch=side", "branch", "side"));
        reads.put("queries", new Read("queries"));
        reads.put("snapshot", new Read("snapshot?branch=side", "branch", "side"));
        reads.put("access", new Read("access?target_branch=side", "target_branch", "side"));
        reads.put("diff", new Read("diff?from=main&to=side&op=insert", "from", "main", "to", "side", "op", "insert"));
        reads.put("branches_list", new Read("branches?detailed", "detailed", true));
        reads.put("branches_diff", new Read("branches/diff?source=side", "source", "side"));
        reads.put("branches_merge_base", new Read("branches/merge-base?source=side", "source", "side"));
        reads.put("commits_list", new Read("commits?limit=1", "limit", 1));
        reads.put("commits_get", new Read("commits/" + commit, "commit_id", commit));
        reads.put("commits_changes", new Read("commits/" + commit + "/changes?blobs=describe", "commit_id", commit));
        reads.put(
                "changes_poll",
                new Read("changes?start=beginning&limit=1", "start", "beginning", "blobs", "inline", "limit", 1));

        others.put("query", new Object[] {"query", ALL});
        others.put("mutate", new Object[] {"query", INSERT});
        others.put("load", new Object[] {"mode", "merge", "data", dock("b", "")});
        others.put("branches_create", new Object[] {"name", "new"});
        others.put("branches_delete", new Object[] {"name", "side"});
        others.put("branches_merge", new Object[] {"source", "side"});
        others.put("commits_publish", new Object[] {"commit_id", commit});
        others.put("commits_drop", new Object[] {"commit_id", commit});
        Stream.of("blobs_stat", "blobs_read", "blobs_clear").forEach(tool -> others.put(tool, photo("a")));
    }

    @AfterAll
    void hangUp() throws IOException {
        for (Client client : opened) {
            client.close();
        }
    }

    @Test
    void aReadGivesWhatItsRouteGives() throws IOException {
        for (var read : reads.entrySet()) {
            assertThat(owner.ok(read.getKey(), read.getValue().arguments()))
                    .as(read.getKey())
                    .isEqualTo(json(owner.http().get(read.getValue().route)));
        }
        JsonObject stored = json(owner.http().post("queries/docks", ""));
        assertThat(owner.ok("query", "name", "docks")).isEqualTo(stored);
        assertThat(owner.ok("query", "query", PUT + ALL, "name", "docks")).isEqualTo(stored);
        assertThat(new McpClient(owner.http(), "/mcp").ok("graphs"))
                .isEqualTo(json(owner.http().get("/graphs/discovery")));
    }

    @Test
    void aWriteIsRepeatedByItsKeyThroughEitherDoor() throws IOException {
        String key = "idempotency_key", header = "Idempotency-Key: ";
        Client http = owner.http();
        assertThat(owner.ok("branches_create", "name", "keyed", key, "k1"))
                .isEqualTo(json(http.post("branches", "{\"name\": \"keyed\"}", header + "k1")));
        assertThat(owner.ok("mutate", "name", "stored", "branch", "keyed", key, "k2"))
                .isEqualTo(json(http.post("queries/stored", "{\"branch\": \"keyed\"}", header + "k2")));
        var load = JsonObject.of("data", dock("k", "x"), "mode", "append", "branch", "keyed");
        assertThat(owner.ok("load", "data", dock("k", "x"), "mode", "append", "branch", "keyed", key, "k3"))
                .isEqualTo(json(http.post("load", load.encode(), header + "k3")));
        assertThat(owner.ok("blobs_clear", photo("k", "branch", "keyed", key, "k4")))
                .isEqualTo(json(
                        http.sendHead("DELETE", "blob" + CELL.replace("id=a", "id=k") + "&branch=keyed", header + "k4")
                                .reply()));
        assertThat(owner.ok("branches_merge", "source", "keyed", key, "k5"))
                .isEqualTo(json(http.post("branches/merge", "{\"source\": \"keyed\"}", header + "k5")));
        assertThat(owner.ok("branches_delete", "name", "keyed", key, "k6"))
                .isEqualTo(json(
                        http.sendHead("DELETE", "branches/keyed", header + "k6").reply()));

        owner.refused(409, "", "mutate", "query", INSERT, key, "k2");
        new McpClient(http, owner.path(), header + "k2").refused(409, "", "mutate", "query", INSERT);
    }

    @Test
    void anUnpublishedCommitIsPublishedOrDropped() throws IOException {
        owner.ok("branches_create", "name", "review");
        Object[] merge = {"source", "side", "target", "review", "as_commit", true};
        String first = commitOf(owner.ok("branches_merge", merge)),
                second = commitOf(owner.ok("branches_merge", merge));
        assertThat(owner.ok("commits_list", "branch", "review", "listing", "unpublished", "offset", 1)
                        .getJsonArray("commits"))
                .hasSize(1);

        assertThat(owner.ok("commits_drop", "commit_id", first)).isEmpty();
        assertThat(owner.ok("commits_publish", "commit_id", second).getBoolean("published"))
                .isTrue();
        owner.refused(404, "", "commits_get", "commit_id", first);
    }

    @Test
    void aRefusalIsThatOfTheRoute() throws IOException {
        String typo = "query q() { match { $d: Dok } return { $d } }";
        assertThat(owner.refused(400, "Dok", "query", "query", typo))
                .isEqualTo(new JsonObject(owner.http()
                        .post("query", JsonObject.of("query", typo).encode())
                        .body()));
        owner.refused(412, "", "mutate", "query", INSERT, "if_graph_commit", ULID);
        owner.refused(412, "", "branches_merge", "source", "side", "if_graph_commit", ULID);
        owner.refused(412, "", "blobs_clear", photo("a", "if_match", "\"other\""));
        owner.refused(404, "not found", "query", "name", "missing");
        owner.refused(400, "with the tool query", "mutate", "name", "docks");
        new McpClient(owner.http(), "/mcp").refused(404, "graph not found", "schema", "graph", "trams");
    }

    @Test
    void aToolThatOnlyReadsCannotBeMadeToWrite() throws IOException {
        JsonObject before = owner.ok("branches_list", "detailed", true);
        owner.refused(400, "with the tool mutate", "query", "name", "stored");
        for (String write : List.of(INSERT, "branch create sly", "branch merge side", "branch delete side")) {
            owner.refused(400, "", "query", "query", write);
        }
        assertThat(owner.ok("branches_list", "detailed", true)).isEqualTo(before);
    }

    @Test
    void everyToolRefusesWhoeverDoesNotBelong() throws IOException {
        McpClient stranger = as("stranger"), bystander = as("bystander");
        var reader = new McpClient(owner.http(), owner.path() + "&read_only=true");
        JsonObject before = owner.ok("branches_list", "detailed", true);
        List<String> forReaders = new ArrayList<>();

        for (JsonObject tool : tools(owner)) {
            String name = tool.getString("name");
            Object[] arguments = reads.containsKey(name) ? reads.get(name).arguments() : others.get(name);
            if (tool.getJsonObject("annotations").getBoolean("readOnlyHint")) {
                forReaders.add(name);
                reader.ok(name, arguments);
            } else {
                assertThat(tool.getJsonObject("inputSchema")
                                .getJsonObject("properties")
                                .fieldNames())
                        .contains("idempotency_key");
                reader.refused(403, "--write", name, arguments);
            }
            if (!name.equals("health")) {
                stranger.refused(404, "graph not found", name, arguments);
            }
            if (!List.of("health", "access").contains(name)) {
                assertThat(bystander
                                .structured(true, McpClient.call(name, arguments))
                                .getInteger("status"))
                        .as(name)
                        .isIn(403, 404);
            }
        }

        assertThat(tools(reader).stream().map(tool -> tool.getString("name"))).isEqualTo(forReaders);
        assertThat(owner.ok("branches_list", "detailed", true)).isEqualTo(before);
        assertThat(new McpClient(stranger.http(), "/mcp").ok("graphs").getJsonArray("graphs"))
                .isEmpty();
    }

    @Test
    void aBlobIsReadInPartsAsTextOrBase64() throws IOException {
        Client.Reply head = owner.http().sendHead("HEAD", "blob" + CELL).head();
        JsonObject stat = owner.ok("blobs_stat", photo("a"));
        assertThat(stat.getString("etag")).isEqualTo(head.headers().get("ETag"));
        assertThat(stat.getJsonObject("target"))
                .isEqualTo(JsonObject.of(
                        "branch", "main", "resolved_snapshot", head.headers().get("Omnigraph-Snapshot-Id")));

        assertThat(part("length", 2)).containsExactly("utf-8", "h", 1);
        assertThat(part("offset", 1)).containsExactly("utf-8", "éllo", null);
        assertThat(part("offset", 1, "length", 1)).containsExactly("base64", "ww==", 2);
        assertThat(part("offset", 2, "length", 2)).containsExactly("base64", "qWw=", 4);
        owner.refused(416, "only 6 bytes", "blobs_read", photo("a", "offset", 6));
        owner.refused(404, "is null", "blobs_read", photo("c", "branch", "side"));

        String large = "\0".repeat(100_000);
        owner.ok("load", "mode", "merge", "data", dock("large", large) + dock("empty", ""));
        assertThat(owner.ok("blobs_read", photo("empty")).getString("data")).isEmpty();
        var read = new StringBuilder();
        for (Integer offset = 0; offset != null; ) {
            JsonObject part = owner.ok("blobs_read", photo("large", "offset", offset, "length", 1L << 40));
            assertThat(part.encode()).hasSizeLessThan(96 << 10);
            read.append(new String(Base64.getDecoder().decode(part.getString("data")), UTF_8));
            offset = part.getInteger("next_offset");
        }
        assertThat(read.toString()).isEqualTo(large);
        assertThat(server.engine().admission().downloads().inFlight()).isZero();
    }

    @Test
    void resourcesAreReadUnderThePolicy() throws IOException {
        var anywhere = new McpClient(owner.http(), "/mcp");
        assertThat(text(anywhere, "omnigraph://graphs/bikes/schema"))
                .isEqualTo(owner.ok("schema").getString("schema_source"));
        assertThat(new JsonObject(text(anywhere, "omnigraph://graphs/bi%6Bes/branches")))
                .isEqualTo(owner.ok("branches_list"));
        for (McpClient client : List.of(anywhere, owner)) {
            for (Object listed :
                    client.result("resources/list", JsonObject.of()).getJsonArray("resources")) {
                assertThat(text(client, ((JsonObject) listed).getString("uri"))).isNotEmpty();
            }
        }

        for (String uri : List.of("graphs/trams/schema", "graphs/bikes/rows", "graphs/%/schema", "best-practices/x")) {
            assertThat(errorCode(anywhere, "omnigraph://" + uri)).as(uri).isEqualTo(-32002);
        }
        assertThat(errorCode(as("stranger"), "omnigraph://graphs/bikes/schema")).isEqualTo(-32002);
        assertThat(errorCode(as("bystander"), "omnigraph://graphs/bikes/schema"))
                .isEqualTo(-32603);
    }

    private List<Object> part(Object... range) throws IOException {
        JsonObject part = owner.ok("blobs_read", photo("a", range));
        return Stream.of("encoding", "data", "next_offset").map(part::getValue).toList();
    }

    private McpClient as(String subject) throws IOException {
        opened.add(new Client(server.port(), issuer.token(subject)));
        return McpClient.ofBikes(opened.getLast());
    }

    private static List<JsonObject> tools(McpClient client) throws IOException {
        JsonArray tools = client.result("tools/list", JsonObject.of()).getJsonArray("tools");
        return tools.stream().map(JsonObject.class::cast).toList();
    }

    private static String text(McpClient client, String uri) throws IOException {
        return client.result("resources/read", JsonObject.of("uri", uri))
                .getJsonArray("contents")
                .getJsonObject(0)
                .getString("text");
    }

    private static int errorCode(McpClient client, String uri) throws IOException {
        return client.send(McpClient.request("resources/read", JsonObject.of("uri", uri)))
                .getJsonObject("error")
                .getInteger("code");
    }

    private static Object[] photo(String id, Object... more) {
        return Stream.concat(
                        Stream.of("entity", "node", "type", "Dock", "id", id, "property", "photo"), Stream.of(more))
                .toArray();
    }

    private static String dock(String code, String photo) {
        return "{\"type\":\"Dock\",\"data\":{\"code\":\"%s\",\"photo\":\"base64:%s\"}}\n"
                .formatted(code, Base64.getEncoder().encodeToString(photo.getBytes(UTF_8)));
    }

    private static String commitOf(JsonObject receipt) {
        return receipt.getJsonObject("commit").getString("graph_commit_id");
    }

    private static JsonObject json(Client.Reply reply) {
        return new JsonObject(reply.ok().body());
    }
}
