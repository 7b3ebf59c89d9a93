package omnigraph.dataplane;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.f4b6a3.ulid.UlidCreator;
import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import omnigraph.admission.Limits;
import omnigraph.async.wire.Wire;
import omnigraph.cluster.Cluster;
import omnigraph.cluster.ClusterJson;
import omnigraph.cluster.Config;
import omnigraph.cluster.Fleet;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.schema.DataLoss;
import omnigraph.storage.Root;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A cluster of {@code east} and {@code west}, and servers of it. Each actor's token is its name. */
@Timeout(60)
abstract class ClusterServerFixture {
    static final String SCHEMA = "node Stop { name: String @key  delay: I32? }";
    static final String YAML = """
    version: 1
    graphs:
      east: {schema: east.pg, queries: east.gq}
      west: {schema: west.pg}
    policies:
      east: {file: east.yaml, applies_to: [east]}
      west: {file: west.yaml, applies_to: [west]}
      ops: {file: ops.yaml, applies_to: [cluster]}
    """;
    static final String WITHOUT_WEST = YAML.replaceAll("  west.*\n", "");
    static final String QUERIES = """
    query stops() @description("All of them") { match { $s: Stop } return { $s.name as name } }
    query add($name: String, $delay: I32?) { insert Stop { name: $name, delay: $delay } }
    """;
    static final String POLICY = """
    version: 1
    groups: {owners: [owner], users: [owner, user], lookers: [looker]}
    rules:
      - {id: use, allow: {actors: {group: users}, actions: [read, export, change, invoke_query]}}
      - {id: look, allow: {actors: {group: lookers}, actions: [read]}}
      - {id: own, allow: {actors: {group: owners}, actions: [schema_apply]}}
    """;
    static final String OPS = """
    version: 1
    groups: {operators: [owner, operator]}
    rules:
      - {id: list, allow: {actors: {group: operators}, actions: [graph_list]}}
      - {id: deploy, allow: {actors: {group: operators}, actions: [config_manage]}}
    """;
    static final String DEPLOYMENTS = "/cluster/deployments",
            STOPS = "/graphs/east/queries/stops",
            ADD = "/graphs/east/queries/add",
            PIER = "{\"params\": {\"name\": \"Pier\"}}";
    static final Fleet.Terms LENIENT = new Fleet.Terms(false, false, false);
    private static final Credentials TOKENS = Credentials.tokens(Maps.toMap(
            List.of("owner", "operator", "user", "looker", "act-reader", "act-analyst", "act-admin"), name -> name));

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    @TempDir
    Path folder;

    Server server;

    /** That of the newest server. */
    Fleet fleet;

    @BeforeEach
    void configure() throws IOException {
        write("cluster.yaml", YAML);
        write("east.pg", SCHEMA);
        write("west.pg", SCHEMA);
        write("east.gq", QUERIES);
        write("east.yaml", POLICY);
        write("west.yaml", POLICY.replace("[looker]", "[nobody]"));
        write("ops.yaml", OPS);
    }

    @AfterEach
    void closeOpened() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    void write(String name, String text) throws IOException {
        Files.writeString(folder.resolve(name), text);
    }

    /** Where the cluster is stored. */
    Root root() {
        return Root.of(folder);
    }

    void apply() {
        apply(folder, root());
    }

    static void apply(Path folder) {
        apply(folder, Root.of(folder));
    }

    private static void apply(Path folder, Root root) {
        assertThat(Cluster.at(root)
                        .apply(Config.read(folder, root), new Cluster.Order(null, null, DataLoss.ALLOWED))
                        .ok())
                .isTrue();
    }

    Server serve(GraphOptions options) {
        return serve(root(), options);
    }

    Server serve(Root root, GraphOptions options) {
        fleet = Fleet.open(root, options, LENIENT);
        opened.push(fleet);
        Server started = Server.start(
                new ServerConfig("127.0.0.1", 0, TOKENS, List.of(), Limits.defaults(), Exposure.DEFAULT), fleet);
        opened.push(started);
        return started;
    }

    void applyAndServe() {
        apply();
        server = serve(GraphOptions.defaults());
    }

    Client as(String actor) throws IOException {
        return as(actor, server);
    }

    Client as(String actor, Server at) throws IOException {
        var client = new Client(at.port(), actor);
        opened.push(client);
        return client;
    }

    static List<Object> each(Object list, String key) {
        return ((List<?>) list)
                .stream().<Object>map(item -> ((Map<?, ?>) item).get(key)).toList();
    }

    String nextId() throws IOException {
        Client.Reply status = as("operator").get(DEPLOYMENTS).ok();
        return status.at("status", "ledger_id") + ":" + status.at("status", "next_sequence") + ":"
                + UlidCreator.getUlid();
    }

    String request(String id) {
        Wire body = json -> {
            json.writeStringField("deployment_id", id);
            Wire.writeField(
                    json,
                    "deployment",
                    fields -> ClusterJson.writeFields(Config.read(folder, null).deployment(), fields));
        };
        return new String(body.toJson(), UTF_8);
    }

    Client.Reply awaitEnd(String actor, String id) throws IOException, InterruptedException {
        Client client = as(actor);
        while (client.get(DEPLOYMENTS + "/" + id).ok().at("in_progress").equals(true)) {
            Thread.sleep(10);
        }
        return client.get(DEPLOYMENTS + "/" + id);
    }

    <T extends AutoCloseable> T closing(T resource) {
        opened.push(resource);
        return resource;
    }

    static void awaitStatus(int status, Callable<Client.Reply> request) throws Exception {
        while (request.call().status() != status) {
            Thread.sleep(20);
        }
    }

    void damage(String file) throws IOException {
        write(
                "__cluster/sources/" + Hashing.sha256().hashBytes(Files.readAllBytes(folder.resolve(file))),
                "version: 1");
    }
}
