package omnigraph.dataplane;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import omnigraph.graph.GraphOptions;
import omnigraph.storage.Root;
import omnigraph.storage.cloud.FaultProxy;
import omnigraph.storage.cloud.FaultProxy.Fault;
import omnigraph.storage.cloud.FaultProxy.Request;
import omnigraph.storage.cloud.TestStore;
import omnigraph.storage.log.CommitLog;
import omnigraph.storage.store.ObjectStore;
import org.junit.jupiter.api.Test;

/** A server that reaches its object store through a proxy, while deployments reach it directly. */
class DistantLedgerTest extends ClusterServerFixture {
    private static final Duration TRUST = Duration.ofSeconds(3);
    private static final GraphOptions LAX = GraphOptions.defaults().withMaxStaleness(Duration.ofSeconds(10));
    private static final Fault REFUSED = new Fault.Reply(403, "AccessDenied", false);
    private static final String WEST = "/graphs/west/export";

    private final Root.Cloud root = TestStore.S3.freshRoot();
    private final FaultProxy proxy = closing(TestStore.S3.proxy());

    @Override
    Root root() {
        return root;
    }

    @Test
    void aServerThatIsCutOffServesNothingAndThenFollowsAllThatItMissed() throws Exception {
        apply();
        serveThroughProxy(LAX);
        as("user")
                .post("/graphs/west/load/ndjson", "{\"type\":\"Stop\",\"data\":{\"name\":\"Pier\"}}")
                .ok();
        as("user").post(STOPS, "").ok();
        proxy.always(_ -> true, REFUSED);
        write("cluster.yaml", WITHOUT_WEST);
        apply();

        as("user").post(WEST, "{}").refused(503, "service_unavailable", "retry");
        as("user").post(STOPS, "").refused(503, "service_unavailable", "retry");
        as("operator").get("/graphs").refused(503, "service_unavailable", "retry");
        assertThat(fleet.isCutOff()).isTrue();

        // So many that the revisions which removed the graph are pruned.
        write("cluster.yaml", YAML);
        for (int i = 0; i < 5; i++) {
            write("east.yaml", POLICY.replace("[owner, user]", "[owner]") + "\n".repeat(i));
            apply();
        }
        proxy.restore();
        assertThat(as("user").post(WEST, "{}").ok().body()).isEmpty();
        as("user").post(STOPS, "").refused(404, "not_found", "graph not found");
        assertThat(fleet.isCutOff()).isFalse();
    }

    @Test
    void whatAPassingFailureHasBlockedComesBack() throws Exception {
        apply();
        proxy.always(about("west.omni"), REFUSED);
        serveThroughProxy(GraphOptions.defaults());
        as("user").post(WEST, "{}").refused(503, "graph_unavailable", "blocked");
        as("user").post(ADD, PIER).ok();
        proxy.restore();
        awaitStatus(200, () -> as("user").post(WEST, "{}"));

        proxy.always(about("/sources/"), REFUSED);
        write("east.gq", QUERIES.replace("stops()", "all()"));
        write("ops.yaml", OPS + "\n");
        apply();
        as("user").post(STOPS, "").refused(503, "graph_unavailable", "blocked");
        as("operator").get("/graphs").refused(403, "forbidden", "graph_list");
        as("user").post(WEST, "{}").ok();
        proxy.restore();
        awaitStatus(200, () -> as("user").post("/graphs/east/queries/all", ""));
        as("operator").get("/graphs").ok();
    }

    @Test
    void aGraphThatIsPutBackUnderAServerIsOpenedAgain() throws Exception {
        apply();
        serveThroughProxy(GraphOptions.defaults());
        ObjectStore west = root.child("graphs/west.omni").objects();
        byte[] life = west.get("__manifest/life");
        CommitLog.end(west);
        awaitStatus(503, () -> as("user").post(WEST, "{}"));
        west.replace("__manifest/life", life);
        awaitStatus(200, () -> as("user").post(WEST, "{}"));
    }

    @Test
    void pollingBoundsAStalePolicyAndCostsNothingForIdleGraphs() throws Exception {
        write(
                "cluster.yaml",
                YAML.replace(
                        "graphs:\n",
                        IntStream.range(0, 10)
                                .mapToObj("  idle%d: {schema: west.pg}\n"::formatted)
                                .collect(Collectors.joining("", "graphs:\n", ""))));
        apply();
        serveThroughProxy(LAX);
        Client user = as("user");
        user.post(STOPS, "").ok();
        List<String> seen = new CopyOnWriteArrayList<>();
        proxy.always(request -> seen.add(request.target()), new Fault.After(() -> {}));
        write("east.yaml", POLICY.replace("[owner, user]", "[owner]"));
        apply();
        Thread.sleep(TRUST);
        user.post(STOPS, "").refused(404, "not_found", "graph not found");

        // For longer than the period at which a graph in use looks for its own deletion.
        while (seen.stream().filter(target -> target.endsWith("ledger%2F")).count() < 6) {
            Thread.sleep(100);
        }
        assertThat(seen).anyMatch(target -> target.contains("east.omni"));
        assertThat(seen)
                .filteredOn(target -> !target.contains("east.omni") && !target.contains("__cluster"))
                .isEmpty();
        assertThat(seen).filteredOn(target -> target.contains("/ledger/")).hasSizeLessThanOrEqualTo(2);
    }

    private void serveThroughProxy(GraphOptions options) {
        server = serve(TestStore.S3.through(proxy, root), options);
    }

    private static Predicate<Request> about(String text) {
        return request -> request.target().contains(text);
    }
}
