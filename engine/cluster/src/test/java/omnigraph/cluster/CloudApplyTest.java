package omnigraph.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Map;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.storage.Root;
import omnigraph.storage.cloud.FaultProxy;
import omnigraph.storage.cloud.FaultProxy.Fault;
import omnigraph.storage.cloud.TestStore;
import org.junit.jupiter.api.Test;

class CloudApplyTest extends ClusterFixture {
    private static final Fault REFUSED = new Fault.Reply(403, "AccessDenied", false);

    private final Root.Cloud root = TestStore.S3.freshRoot();

    @Test
    void aGraphKnowsItsClusterAndThatClustersPolicy() {
        Root east = root.child("graphs/east.omni");
        assertThat(Cluster.enclosing(east)).isNull();
        assertThat(applyAt(root).converged()).isTrue();
        assertThat(Cluster.enclosing(east)).isEqualTo(root);
        assertThat(Cluster.enclosing(root.child("beside/east.omni"))).isNull();
        try (Graph graph = Cluster.openGraph(east, GraphOptions.defaults())) {
            assertThatThrownBy(() -> addStop(graph, "omar")).hasMessageContaining("does not allow");
            addStop(graph, "maya");
        }
    }

    @Test
    void aDeletionThatStopsHalfwayIsFinishedByTheNextApply() throws IOException {
        applyAt(root);
        write("cluster.yaml", YAML.replace("  west: {schema: west.pg}\n", ""));
        try (FaultProxy proxy = TestStore.S3.proxy()) {
            proxy.always(
                    request -> request.target().matches(".*list-type.*")
                            && request.target().contains("west.omni"),
                    REFUSED);
            assertThat(applyAt(TestStore.S3.through(proxy, root)).converged()).isFalse();
        }
        assertThat(Cluster.at(root).observe().graphs()).isEqualTo(Map.of("east", "in_sync", "west", "missing"));

        assertThat(applyAt(root).deployment().result().graphs()).isEqualTo(Map.of("west", "deleted"));
        assertThat(root.objects().list("graphs/west.omni/")).isEmpty();
    }

    @Test
    void aRenewalWhoseAnswerIsLostKeepsTheLock() {
        try (FaultProxy proxy = TestStore.S3.proxy()) {
            Root distant = TestStore.S3.through(proxy, root);
            Rollout rollout = Cluster.at(distant)
                    .begin(Config.read(folder, distant), Cluster.Order.DEFAULT, _ -> {})
                    .rollout();
            proxy.always(request -> request.method().equals("PUT"), new Fault.Reply(403, "AccessDenied", true));
            rollout.renew();
            proxy.restore();
            assertThat(Cluster.at(root).status().stateRevision()).isEqualTo(2);
            assertThat(rollout.run().result().converged()).isTrue();
        }
    }

    private Cluster.Applied applyAt(Root place) {
        return Cluster.at(place).apply(Config.read(folder, place), LOSING_DATA);
    }
}
