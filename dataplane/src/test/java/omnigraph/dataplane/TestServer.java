package omnigraph.dataplane;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import omnigraph.admission.Limits;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.write.WriteOptions;
import omnigraph.policy.Policy;

/** A real graph of docks, and servers on loopback that serve it as {@code bikes}. Each actor's token is its name. */
final class TestServer {
    static final int DOCKS = 2_000;
    static final String SCHEMA = """
            node Dock { code: String @key  slots: I32?  note: String?  @range(slots, 0..100) }
            edge Near: Dock -> Dock
            """;
    static final String POLICY = """
            version: 1
            groups: {readers: [reader, writer, other, zoë], writers: [writer, other], drafters: [drafter]}
            protected_branches: [main]
            rules:
              - {id: read, allow: {actors: {group: readers}, actions: [read]}}
              - {id: write, allow: {actors: {group: writers}, actions: [change], branch_scope: any}}
              - {id: draft, allow: {actors: {group: drafters}, actions: [read, change], branch_scope: unprotected}}
              - {id: fork, allow: {actors: {group: drafters}, actions: [branch_create, branch_delete], target_branch_scope: unprotected}}
              - {id: steer, allow: {actors: {group: writers}, actions: [branch_create, branch_delete, branch_merge, commit_publish, commit_drop, maintain]}}
            """;
    static final Credentials TOKENS = Credentials.tokens(Map.of(
            "reader", "reader",
            "writer", "writer",
            "other", "other",
            "drafter", "drafter",
            "stranger", "stranger",
            "zoë", "zoe"));

    /** Millions of rows: far more than the buffers between a server and a client that does not read. */
    static final String ENDLESS = """
            {"query": "query q() { match { $a: Dock $b: Dock } return { $a.note as a, $b.note as b } }"}""";

    private TestServer() {}

    static Graph graph(Path folder) {
        Graph graph = Graph.create(folder.resolve("bikes.omni"), SCHEMA, GraphOptions.defaults());
        graph.load(
                WriteOptions.DEFAULT,
                LoadMode.APPEND,
                new ByteArrayInputStream(docks("d", DOCKS).getBytes(UTF_8)));
        return graph;
    }

    static Server start(Graph graph, Limits limits) {
        return start(TOKENS, limits, new ServedGraph("bikes", graph, Policy.parse(POLICY, "policy.yaml")));
    }

    static Server start(Credentials credentials, Limits limits, ServedGraph... graphs) {
        return Server.start(new ServerConfig("127.0.0.1", 0, credentials, List.of(graphs), limits, Exposure.DEFAULT));
    }

    static Server start(Graph graph, Credentials credentials, Limits limits, Exposure exposure) {
        var served = new ServedGraph("bikes", graph, credentials.isOpen() ? null : Policy.parse(POLICY, "policy.yaml"));
        return Server.start(new ServerConfig("127.0.0.1", 0, credentials, List.of(served), limits, exposure));
    }

    /** Records of about 260 bytes each. */
    static String docks(String prefix, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> "{\"type\":\"Dock\",\"data\":{\"code\":\"%s%d\",\"slots\":%d,\"note\":\"%0200d\"}}\n"
                        .formatted(prefix, i, i % 100, i))
                .collect(Collectors.joining());
    }

    static String find(String code) {
        return """
                {"query": "query find($c: String) { match { $d: Dock { code: $c } } return { $d.slots as slots } }",
                 "params": {"c": "%s"}}""".formatted(code);
    }

    static String add(String code, int slots) {
        return """
                {"query": "query add($c: String, $n: I32) { insert Dock { code: $c, slots: $n } }",
                 "params": {"c": "%s", "n": %d}}""".formatted(code, slots);
    }

    /** The JSON object with more fields. */
    static String with(String object, String fields) {
        return "{" + fields + "," + object.substring(1);
    }

    /** The test's own timeout ends a wait that would never finish. */
    static void await(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(Duration.ofMillis(5));
        }
    }
}
