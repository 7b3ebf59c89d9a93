package omnigraph.dataplane;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import omnigraph.cluster.Cluster;
import omnigraph.cluster.Config;
import omnigraph.cluster.Fleet;
import omnigraph.cluster.Rollout;
import omnigraph.graph.GraphOptions;
import omnigraph.storage.Root;
import org.junit.jupiter.api.Test;

class ClusterServingTest extends ClusterServerFixture {
    private static final String EAST = "/graphs/east";

    @Test
    void theIndustryIntelCookbookDeploysUnchangedAndItsPoliciesHold() throws IOException {
        Path cookbook = Path.of(System.getProperty("project.root"), "../shared/data/cookbooks/industry-intel");
        assumeTrue(Files.isDirectory(cookbook), "the cookbooks are not beside this checkout");
        assertThat(Cluster.at(Root.of(folder))
                        .apply(Config.read(cookbook, Root.of(folder)), Cluster.Order.DEFAULT)
                        .converged())
                .isTrue();
        server = serve(GraphOptions.defaults());
        Client reader = as("act-reader"), analyst = as("act-analyst"), admin = as("act-admin");
        String spike = "/graphs/spike", company = "{\"params\": {\"slug\": \"co-new\", \"name\": \"New\"}}";
        String seed = Files.readString(cookbook.resolve("seed.jsonl"));

        as("act-reader").post(spike + "/load/ndjson", "{}").refused(403, "forbidden", "change");
        analyst.post(spike + "/load/ndjson", seed).ok();
        for (Client member : List.of(reader, analyst)) {
            assertThat(each(member.get(spike + "/queries").ok().at("queries"), "name"))
                    .contains("get_signal", "add_company");
            assertThat((List<?>) member.post(spike + "/queries/recent_signals", "")
                            .ok()
                            .at("rows"))
                    .isNotEmpty();
            assertThat(member.post(spike + "/export", "{}").ok().body()).contains("\"Signal\"");
            assertThat(each(member.get("/graphs/discovery").ok().at("graphs"), "graph_id"))
                    .containsExactly("spike");
            member.post(spike + "/branches", "{\"name\": \"draft\"}").refused(403, "forbidden", "branch_create");
            member.get("/graphs").refused(403, "forbidden", "graph_list");
        }
        reader.post(spike + "/queries/add_company", company).refused(403, "forbidden", "change");
        assertThat(analyst.post(spike + "/queries/add_company", company).ok().at("actor_id"))
                .isEqualTo("act-analyst");

        assertThat(each(admin.get("/graphs").ok().at("graphs"), "state")).containsExactly("ready");
        admin.get(spike + "/schema").refused(404, "not_found", "graph not found");
        admin.post(spike + "/queries/recent_signals", "").refused(404, "not_found", "graph not found");
        admin.get("/cluster/deployments").refused(403, "forbidden", "config_manage");
    }

    @Test
    void runsStoredQueriesByName() throws IOException {
        applyAndServe();
        Client user = as("user");
        assertThat(user.get(EAST + "/queries").ok().body()).isEqualTo("""
    {"queries":[{"name":"add","tool_name":"add","mutation":true,"params":[{"name":"name","kind":"string","nullable":false},\
    {"name":"delay","kind":"int","nullable":true}]},\
    {"name":"stops","tool_name":"stops","description":"All of them","mutation":false,"params":[]}]}""");
        String before = "Omnigraph-If-Graph-Commit: "
                + user.post(EAST + "/queries/stops", "").ok().at("graph_commit_id");
        user.post(EAST + "/queries/add/if-graph-commit", PIER, before).ok();
        user.post(EAST + "/queries/add/if-graph-commit", PIER, before)
                .refused(412, "precondition_failed", "the branch is at");
        assertThat(each(
                        user.post(EAST + "/queries/stops", "{\"expect_mutation\": false}")
                                .ok()
                                .at("rows"),
                        "name"))
                .containsExactly("Pier");

        user.post(EAST + "/queries/stops/if-graph-commit", "", before).refused(400, "bad_request", "only a mutation");
        user.post(EAST + "/queries/add", "{\"expect_mutation\": false}").refused(400, "bad_request", "is a mutation");
        user.post(EAST + "/queries/add", "{\"snapshot\": \"x\"}").refused(400, "bad_request", "not on a snapshot");
        user.post(EAST + "/queries/add", "").refused(400, "bad_request", "parameter 'name'");
        user.post(EAST + "/queries/other", "").refused(404, "not_found", "stored query");
        as("looker").post(EAST + "/queries/stops", "").refused(404, "not_found", "stored query");
    }

    @Test
    void listsOnlyWhatTheCallerMayKnowOf() throws IOException {
        applyAndServe();
        assertThat(each(as("looker").get("/graphs/discovery").ok().at("graphs"), "graph_id"))
                .containsExactly("east");
        assertThat(each(as("operator").get("/graphs/discovery").ok().at("graphs"), "graph_id"))
                .containsExactly("east", "west");
        List<Routes.Route> managing = server.routes().stream()
                .filter(route -> route.path().startsWith(ClusterRoutes.PREFIX))
                .toList();
        assertThat(managing).hasSize(4);
        for (Routes.Route route : managing) {
            String method = route.method().name(), path = route.path().replace("{}", "x");
            as(null).sendHead(method, path).reply().refused(401, "unauthorized", "");
            as("user").sendHead(method, path).reply().refused(403, "forbidden", "config_manage");
        }
    }

    @Test
    void aBrokenGraphIsQuarantinedWhileTheRestServe() throws Exception {
        apply();
        Files.move(folder.resolve("graphs/west.omni"), folder.resolve("aside"));
        assertThatThrownBy(
                        () -> Fleet.open(Root.of(folder), GraphOptions.defaults(), new Fleet.Terms(false, true, false)))
                .hasMessageContaining("'west' is blocked");
        server = serve(GraphOptions.defaults());
        as("user").post(EAST + "/queries/add", PIER).ok();
        as("user").get("/graphs/west/schema").refused(503, "graph_unavailable", "blocked");
        as("looker").get("/graphs/west/schema").refused(404, "not_found", "graph not found");
        assertThat(each(as("operator").get("/graphs").ok().at("graphs"), "failure"))
                .containsExactly(null, "open_failed");
        assertThat(as(null).get("/readyz").ok().body())
                .contains("\"degraded\"", "\"ready_graph_count\":1", "\"blocked_graph_count\":1");

        Files.move(folder.resolve("aside"), folder.resolve("graphs/west.omni"));

        awaitStatus(200, () -> as("user").get("/graphs/west/schema"));
    }

    @Test
    void aDamagedPolicyBlocksItsGraphAndADamagedQueryOnlyItself() throws Exception {
        apply();
        damage("west.yaml");
        damage("east.gq");
        server = serve(GraphOptions.defaults());
        assertThat(each(as("operator").get("/graphs").ok().at("graphs"), "failure"))
                .containsExactly(null, "invalid_policy");
        as("user").get("/graphs/west/schema").refused(503, "graph_unavailable", "blocked");
        assertThat(each(as("looker").get("/graphs/discovery").ok().at("graphs"), "graph_id"))
                .containsExactly("east");
        as("user").get(EAST + "/schema").ok();
        as("user").post(EAST + "/queries/stops", "").refused(500, "internal", "log has the cause");
        assertThatThrownBy(
                        () -> Fleet.open(Root.of(folder), GraphOptions.defaults(), new Fleet.Terms(false, false, true)))
                .hasMessageContaining("stored queries are broken");

        apply();
        awaitStatus(200, () -> as("user").post(EAST + "/queries/stops", ""));
        awaitStatus(200, () -> as("user").get("/graphs/west/schema"));
    }

    @Test
    void theClustersPolicyGrantsNothingOnlyWhileItCannotBeRead() throws IOException {
        applyAndServe();
        write("ops.yaml", OPS + "\n");
        Rollout rollout = Cluster.at(root())
                .begin(Config.read(folder, null), Cluster.Order.DEFAULT, _ -> {})
                .rollout();
        damage("ops.yaml");
        rollout.run();
        as("operator").get("/graphs").refused(403, "forbidden", "graph_list");

        long revision = Cluster.at(root()).status().stateRevision();
        apply();
        assertThat(as("operator").get(DEPLOYMENTS).ok().at("status", "state_revision"))
                .hasToString("" + revision);
    }

    @Test
    void aLedgerThatIsDamagedUnderAServerStopsNoGraph() throws IOException {
        applyAndServe();
        write("__cluster/ledger/00000000000000000003.json", "{");
        as("operator").get("/graphs").ok();
        as("user").post(ADD, PIER).ok();
    }

    @Test
    void doesNotStartWithoutALedgerOrAPolicyThatItCanEnforce() throws IOException {
        assertThatThrownBy(() -> serve(GraphOptions.defaults())).hasMessageContaining("there is no cluster");
        apply();
        assertThatThrownBy(
                        () -> Fleet.open(Root.of(folder), GraphOptions.defaults(), new Fleet.Terms(true, false, false)))
                .hasMessageContaining("without bearer tokens");
        damage("ops.yaml");
        assertThatThrownBy(() -> serve(GraphOptions.defaults())).hasMessageContaining("missing or damaged");
        write("__cluster/ledger/00000000000000000002.json", "{");
        assertThatThrownBy(() -> serve(GraphOptions.defaults())).hasMessageContaining("the ledger");
    }
}
