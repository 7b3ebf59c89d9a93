package omnigraph.dataplane;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import omnigraph.admission.Limits;
import omnigraph.dataplane.Client.Reply;
import org.junit.jupiter.api.Test;

class MaintenanceRoutesTest extends ServerFixture {
    private static final String ID = "01JG0000000000000000000000";
    private static final String ORDER = "{\"operation_id\": \"%s\", \"datasets\": [\"node:Dock\"]}".formatted(ID);

    @Test
    void anOptimizeRunsInTheBackgroundAndEveryServerThenKnowsIt() throws IOException, InterruptedException {
        Client client = as("writer");
        as("reader").post("operations/optimize", ORDER).refused(403, "forbidden", "maintain");
        client.post("operations/optimize", ORDER.replace("Dock", "Duck")).refused(400, "bad_request", "node:Duck");
        assertThat(client.get("operations/" + ID).ok().at("lookup")).isEqualTo("unknown");

        assertThat(client.post("operations/optimize", ORDER).status()).isEqualTo(202);
        Reply done = client.get("operations/" + ID).ok();
        while ((Boolean) done.at("in_progress")) {
            Thread.sleep(10);
            done = client.get("operations/" + ID).ok();
        }

        assertThat(done.at("operation", "state")).isEqualTo("succeeded");
        assertThat(done.at("operation", "published_commit")).isEqualTo(headCommit());
        Client elsewhere = as("writer", serverWith(Limits.defaults()));
        assertThat(elsewhere.post("operations/optimize", ORDER).ok().body()).isEqualTo(done.body());
        assertThat(elsewhere.post("operations/" + ID + "/cancel", "").ok().body())
                .isEqualTo(done.body());
        elsewhere
                .post("operations/optimize", ORDER.replace("node:Dock", "edge:Near"))
                .refused(409, "conflict", "other datasets");
        Map<?, ?> docks =
                (Map<?, ?>) ((List<?>) as("reader").get("snapshot").ok().at("datasets")).getFirst();
        assertThat(docks.get("entity_count")).isEqualTo(TestServer.DOCKS);
        assertThat(docks.get("overlay_changes")).isEqualTo(0);
        assertThat(graph.hosting()
                        .scratch()
                        .resolveSibling("%s/_versions/d%s.manifest"
                                .formatted(docks.get("dataset_path"), docks.get("published_dataset_version"))))
                .exists();
    }
}
