package omnigraph.dataplane;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.vertx.core.Vertx;
import io.vertx.core.json.JsonObject;
import io.vertx.core.json.pointer.JsonPointer;
import io.vertx.json.schema.OutputUnit;
import io.vertx.json.schema.SchemaRepository;
import io.vertx.openapi.contract.OpenAPIVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import omnigraph.async.wire.Problem;
import omnigraph.async.wire.Wire;
import omnigraph.cluster.ClusterJson;
import omnigraph.cluster.Config;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.dataplane.Client.Reply;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** JSON is written here with single quotes. */
class OpenApiTest extends OwnedClusterFixture {
    private String token;
    private String published;
    private OpenApiChecker checker;

    @BeforeAll
    void fetchTheDocument() throws IOException {
        token = issuer.token("owner");
        try (var anyone = new Client(server.port(), null)) {
            published = anyone.get("/openapi.json").ok().body();
        }
        checker = new OpenApiChecker(published);
    }

    @Test
    void isValidOpenApi() {
        Vertx vertx = Vertx.vertx();
        try {
            OpenAPIVersion version = OpenAPIVersion.V3_1;
            SchemaRepository metaSchemas =
                    version.getRepository(vertx, "app://").await();
            JsonObject document = new JsonObject(published);
            OutputUnit result =
                    version.validateContract(vertx, metaSchemas, document).await();
            assertThat(result.getValid()).as("%s", result.getErrors()).isTrue();

            document.getJsonObject("paths")
                    .getJsonObject("/healthz")
                    .getJsonObject("get")
                    .put("errors", 1);
            assertThat(version.validateContract(vertx, metaSchemas, document)
                            .await()
                            .getValid())
                    .isFalse();
        } finally {
            vertx.close().await();
        }
    }

    @Test
    void everyOperationHasAnIdOfItsOwn() {
        List<String> ids = new ArrayList<>();
        for (String operation : checker.operations()) {
            String[] parts = operation.split(" ", 2);
            ids.add(checker.document
                    .getJsonObject("paths")
                    .getJsonObject(parts[1])
                    .getJsonObject(parts[0].toLowerCase(Locale.ROOT))
                    .getString("operationId"));
            assertThat(ids.getLast()).as("the operationId of %s", operation).matches("[a-z][A-Za-z]+");
        }
        assertThat(ids).doesNotHaveDuplicates();
    }

    @Test
    void hasExactlyTheRoutesOfTheServer() {
        assertThat(checker.operations().stream()
                        .map(each -> each.replace("{graph}", "bikes").replaceAll("\\{\\w+}", "{}")))
                .containsExactlyInAnyOrderElementsOf(Stream.concat(
                                server.routes().stream(),
                                new ResourceMetadata(issuer.settings()).routes().list(""))
                        .map(route -> route.method() + " " + route.path())
                        .toList());
    }

    @Test
    void everyReferenceLeadsSomewhere() {
        var document = new JsonObject(published);
        assertThat(Pattern.compile("\"\\$ref\":\"#([^\"]+)\"")
                        .matcher(published)
                        .results()
                        .map(found -> found.group(1)))
                .isNotEmpty()
                .allSatisfy(pointer -> assertThat(JsonPointer.from(pointer).queryJson(document))
                        .as(pointer)
                        .isNotNull());
    }

    @Test
    void knowsEveryErrorCodeAndNoOtherField() {
        for (ErrorCode code : ErrorCode.values()) {
            Problem problem = new Problem(code, "why", null);
            String error = new String(problem.toJson(), UTF_8);
            checker.validate(schema("Error"), error);
            assertThat(checker.document
                            .getJsonObject("components")
                            .getJsonObject("responses")
                            .fieldNames())
                    .contains("Error" + problem.status());
            assertThatThrownBy(() -> checker.validate(schema("Error"), TestServer.with(error, "\"extra\": 1")))
                    .isInstanceOf(AssertionError.class);
        }
    }

    @Test
    void describesWhatEveryRouteAnswers() throws IOException, InterruptedException {
        for (String path : List.of(
                "/healthz", "/readyz", "/openapi.json", ResourceMetadata.PATH, "/graphs", "/graphs/discovery")) {
            get(path);
        }
        call(200, "HEAD", "/healthz", "");
        call(200, "HEAD", "/readyz", "");
        call(200, "POST", "/mcp?graph=bikes", McpClient.call("schema"));
        call(400, "POST", "/mcp", "{}");
        writeAndRead();
        blobs();
        history();
        changes();
        migrate();
        refusals();
        optimize();
        deploy();
        assertThat(checker.succeeded).containsExactlyElementsOf(checker.operations());
    }

    private void writeAndRead() throws IOException {
        String dock = "{'type':'Dock','data':{'code':'a'}}";
        post("load", JsonObject.of("data", dock.replace('\'', '"')).encode());
        postBothWays("load/ndjson", "?mode=merge", dock + "\n{'edge':'Near','from':'a','to':'a'}");
        postBothWays("load/csv", "?type=Dock&header=true", "code\nb\n");
        loadArrow("load/arrow");
        loadArrow("load/arrow" + Contract.CONDITIONAL, "Omnigraph-If-Graph-Commit: " + head());
        postBothWays("mutate", "", put("main", 1));
        postBothWays("transaction", "", "{'query':'" + PUT + "','mutations':[{'params':{'c':'d'}}]}");
        postBothWays("queries/put", "", "{'params':{'c':'e'},'expect_mutation':true}");
        post("queries/docks", "");
        post("query", "{'query':'" + ALL + "','snapshot':'" + head() + "'}");
        post("export", "{'type_names':['Dock']}");
        for (String path :
                List.of("queries", "schema?branch=main", "access", "access?target_branch=main", "snapshot")) {
            get(path);
        }
    }

    private void blobs() throws IOException {
        String etag = call(200, "PUT", "blob" + CELL, "bytes", "If-None-Match: *")
                .headers()
                .get("ETag");
        for (String url : List.of("blob" + CELL, (String)
                post("blob/sign" + CELL + "&expires_in=600", "").at("url"))) {
            get(url);
            call(200, "HEAD", url, "");
            call(206, "GET", url, "", "Range: bytes=1-2");
            call(304, "GET", url, "", "If-None-Match: " + etag);
            call(412, "GET", url, "", "If-Match: \"other\"");
            call(416, "GET", url, "", "Range: bytes=9-");
        }
        call(200, "DELETE", "blob" + CELL, "");
    }

    private void history() throws IOException {
        post("branches", "{'name':'side'}");
        post("mutate", put("side", 2));
        post("mutate", put("main", 3));
        call(409, "POST", "branches/merge", "{'source':'side'}");
        for (String path : List.of(
                "branches?detailed=true",
                "branches/merge-base?source=side",
                "branches/diff?source=side",
                "diff?from=main&to=side")) {
            get(path);
        }
        post("query", "{'query':'branch diff side'}");
        String held = "{'source':'side','prefer':'source','as_commit':true}";
        call(204, "DELETE", "commits/" + post("branches/merge", held).at("commit", "graph_commit_id"), "");
        String commit = "commits/" + post("branches/merge", held).at("commit", "graph_commit_id");
        get("commits?listing=unpublished");
        post(commit + "/publish", "");
        get(commit);
        get(commit + "/changes");
        postBothWays("branches/merge", "", "{'source':'side','dry_run':true}");
        postBothWays("commits/" + post("mutate", put("main", 4)).at("commit", "graph_commit_id") + "/revert", "", "");
        call(200, "DELETE", "branches/side", "");
        for (String statement : List.of("branch create x", "branch merge x", "branch delete x")) {
            post("mutate", "{'query':'" + statement + "'}");
        }
    }

    private void changes() throws IOException {
        get("changes?start=beginning&cross_schema=true&blobs=describe");
        get("changes?start=beginning&cross_schema=true&limit=1");
        post("changes/baseline", "{'kind':['node']}");
        post("branches", "{'name':'live'}");
        try (var client = new Client(server.port(), token)) {
            var feed = new Subscriber(client, "branch=live");
            checkEvent(feed.next("caught_up"));
            post("mutate", put("live", 5));
            checkEvent(feed.next("block"));
            call(200, "DELETE", "branches/live", "");
            checkEvent(feed.next("end"));
        }
    }

    private void refusals() throws IOException {
        call(400, "POST", "query", "{'query':'query q( {'}");
        call(401, "GET", "blob/signed" + CELL, "");
        call(404, "GET", "/graphs/absent/schema", "");
        call(409, "POST", "load/ndjson?mode=append", "{'type':'Dock','data':{'code':'a'}}");
        call(412, "POST", "mutate/if-graph-commit", put("main", 6), "Omnigraph-If-Graph-Commit: " + ULID);
        call(412, "GET", "schema", "", "Omnigraph-If-Actor: other");
        call(413, "POST", "mutate", TestServer.with(put("main", 7), "'settings':{'write_max_bytes':1}"));
        call(415, "POST", "query", "{}", "Content-Type: text/plain");
    }

    private void migrate() throws IOException {
        post("branches", "{'name': 'reshaped'}");
        String head = (String) get("snapshot?branch=reshaped").at("graph_commit_id");
        String request =
                "{'branch': 'reshaped', 'allow_data_loss': true, 'schema_source': 'node Dock { code: %s @key }'}";
        post("schema/plan", request.formatted("I32"));
        call(
                200,
                "POST",
                "schema/apply/if-graph-commit",
                request.formatted("String"),
                "Omnigraph-If-Graph-Commit: " + head);
        post("schema/apply", request.formatted("String"));
    }

    private void optimize() throws IOException, InterruptedException {
        call(202, "POST", "operations/optimize", "{'operation_id':'" + ULID + "'}");
        awaitEnd("operations/" + ULID);
        post("operations/" + ULID + "/cancel", "");
        get("snapshot");
    }

    private void deploy() throws IOException, InterruptedException {
        Files.writeString(
                folder.resolve("s.pg"), Files.readString(folder.resolve("s.pg")) + " node Depot { name: String }");
        Reply now = get("/cluster/deployments");
        String id = now.at("status", "ledger_id") + ":" + now.at("status", "next_sequence") + ":" + ULID;
        Wire packed =
                fields -> ClusterJson.writeFields(Config.read(folder, null).deployment(), fields);
        String body = "{'deployment_id':'" + id + "','deployment':" + new String(packed.toJson(), UTF_8) + "}";
        post("/cluster/plan", body);
        call(202, "POST", "/cluster/deployments", body);
        awaitEnd("/cluster/deployments/" + id);
    }

    private void awaitEnd(String path) throws IOException, InterruptedException {
        while (get(path).at("in_progress").equals(true)) {
            Thread.sleep(10);
        }
    }

    private void checkEvent(Subscriber.Event event) {
        checker.validate(schema("FeedEvent"), new JsonObject(event.data()).encode());
    }

    private void postBothWays(String path, String query, String body) throws IOException {
        post(path + query, body);
        call(200, "POST", path + Contract.CONDITIONAL + query, body, "Omnigraph-If-Graph-Commit: " + head());
    }

    private void loadArrow(String path, String... headers) throws IOException {
        String target = "/graphs/bikes/" + path + "?type=Dock&rows=1";
        byte[] stream = FlightUploadTest.docks("b");
        String[] all = Stream.concat(Stream.of(headers), Stream.of("Content-Length: " + stream.length))
                .toArray(String[]::new);
        try (var client = new Client(server.port(), token)) {
            checker.check(
                    "POST",
                    target,
                    "binary",
                    headers,
                    client.sendHead("POST", target, all).send(stream).reply().ok());
        }
    }

    private Object head() throws IOException {
        return get("commits?limit=1").at("head_commit_id");
    }

    private Reply get(String path) throws IOException {
        return call(200, "GET", path, "");
    }

    private Reply post(String path, String body) throws IOException {
        return call(200, "POST", path, body);
    }

    private Reply call(int status, String method, String path, String quoted, String... headers) throws IOException {
        String target = path.startsWith("/") ? path : "/graphs/bikes/" + path, body = quoted.replace('\'', '"');
        String[] all = Stream.concat(Stream.of(headers), Stream.of("Content-Length: " + body.length()))
                .toArray(String[]::new);
        try (var client = new Client(server.port(), token)) {
            client.sendHead(method, target, all).send(body);
            Reply reply = method.equals("HEAD") || status == 204 || status == 304 ? client.head() : client.reply();
            assertThat(reply.status())
                    .as("%s %s: %s", method, target, reply.body())
                    .isEqualTo(status);
            checker.check(method, target, body, headers, reply);
            return reply;
        }
    }

    private static String put(String branch, int slots) {
        return "{'query':'%s','branch':'%s','params':{'c':'c','n':%d}}".formatted(PUT, branch, slots);
    }

    private static JsonObject schema(String name) {
        return JsonObject.of("$ref", "#/$defs/" + name);
    }
}
