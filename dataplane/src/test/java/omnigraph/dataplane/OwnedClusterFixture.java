package omnigraph.dataplane;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import omnigraph.admission.Limits;
import omnigraph.cluster.Fleet;
import omnigraph.graph.GraphOptions;
import omnigraph.policy.Action;
import omnigraph.storage.Root;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A server that has every route: a cluster with stored queries, an issuer and a signing key. Its owner may do all. */
@Timeout(120)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class OwnedClusterFixture {
    static final String ULID = "01ARZ3NDEKTSV4RRFFQ69G5FAV";
    static final String CELL = "?entity=node&type=Dock&id=a&property=photo";
    static final String PUT = "query put($c: String, $n: I32?) { insert Dock { code: $c, slots: $n } }";
    static final String ALL = "query docks() { match { $d: Dock } return { $d.code } }";

    Path folder;
    TestIssuer issuer;
    Server server;
    private Fleet fleet;

    @BeforeAll
    void serve(@TempDir Path temporary) throws IOException {
        folder = temporary;
        issuer = new TestIssuer();
        Files.writeString(
                folder.resolve("s.pg"),
                "node Dock { code: String @key  slots: I32?  photo: Blob? } edge Near: Dock -> Dock");
        Files.writeString(
                folder.resolve("q.gq"), PUT + "\n" + ALL + "\nquery stored() { insert Dock { code: \"s\" } }");
        // The bystander has a grant, so it gets past the graph's 404 to each route's own check. No route needs `admin`.
        Files.writeString(
                folder.resolve("data.yaml"),
                policy(Stream.of(Action.values()).filter(Action::isAboutGraphs))
                        + "  - {id: nothing, allow: {actors: {group: bystanders}, actions: [admin]}}\n");
        Files.writeString(folder.resolve("ops.yaml"), policy(Stream.of(Action.GRAPH_LIST, Action.CONFIG_MANAGE)));
        Files.writeString(folder.resolve("cluster.yaml"), """
        version: 1
        graphs: {bikes: {schema: s.pg, queries: [q.gq]}}
        policies: {data: {file: data.yaml, applies_to: [bikes]}, ops: {file: ops.yaml, applies_to: [cluster]}}
        """);
        ClusterServerFixture.apply(folder);
        fleet = Fleet.open(Root.of(folder), GraphOptions.defaults(), ClusterServerFixture.LENIENT);
        var keys = Credentials.fromEnvironment(Map.of(UrlSigner.KEYS, "k".repeat(32)), false, issuer.settings());
        server = Server.start(new ServerConfig("127.0.0.1", 0, keys, List.of(), limits(), Exposure.DEFAULT), fleet);
    }

    @AfterAll
    void stop() {
        server.close();
        fleet.close();
        issuer.close();
    }

    Limits limits() {
        return Limits.defaults();
    }

    private static String policy(Stream<Action> actions) {
        return actions.map(action ->
                        "  - {id: %s, allow: {actors: {group: owners}, actions: [%1$s]}}\n".formatted(action.word()))
                .collect(Collectors.joining("", """
                        version: 1
                        groups: {owners: ["principal:owner"], bystanders: ["principal:bystander"]}
                        rules:
                        """, ""));
    }
}
