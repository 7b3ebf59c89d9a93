package omnigraph.dataplane;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import omnigraph.cluster.Serving;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.write.WriteMode;
import omnigraph.storage.Root;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LiveDeploymentTest extends ClusterServerFixture {
    @ParameterizedTest
    @CsvSource({"QUEUED", "SINGLE"})
    void swapsSchemaQueriesAndPolicyWithoutARestart(WriteMode mode) throws IOException, InterruptedException {
        apply();
        server = serve(GraphOptions.defaults().withWriteMode(mode));
        as("user").post(ADD, PIER).ok();
        write("east.pg", SCHEMA.replace("}", "zone: String? }"));
        write("east.gq", QUERIES + "query zones() { match { $s: Stop } return { $s.zone } }");
        write("east.yaml", POLICY.replace("[owner, user]", "[owner, looker]"));
        Client owner = as("owner");
        String id = nextId(), body = request(id);
        assertThat(each(owner.post("/cluster/plan", body).ok().at("changes"), "resource"))
                .contains("schema.east", "query.east.zones", "policy.east")
                .doesNotContain("graph.west");

        assertThat(owner.post(DEPLOYMENTS, body).status()).isEqualTo(202);
        assertThat(awaitEnd("owner", id).at("active")).isEqualTo(true);
        assertThat(as("looker").post("/graphs/east/queries/zones", "").ok().body())
                .contains("\"row_count\":1");
        as("looker").post(ADD, PIER).ok();
        as("user").post(STOPS, "").refused(404, "not_found", "graph not found");

        assertThat(owner.post(DEPLOYMENTS, body).ok().at("deployment", "result", "converged"))
                .isEqualTo(true);
        write("east.gq", QUERIES);
        owner.post(DEPLOYMENTS, request(id)).refused(409, "conflict", "a different deployment");
    }

    @Test
    void isJudgedByThePoliciesThatAreAppliedAndRefusedWithoutEffect() throws IOException, InterruptedException {
        applyAndServe();
        String id = nextId();
        write("east.pg", SCHEMA + " node Depot { name: String }");
        write("east.yaml", POLICY.replace("[owner]", "[operator]").replace("[looker]", "[operator]"));
        as("user").post("/cluster/plan", "{}").refused(403, "forbidden", "config_manage");
        as("user").post(DEPLOYMENTS, request(id)).refused(403, "forbidden", "config_manage");
        as("operator").post(DEPLOYMENTS, request(id)).refused(403, "forbidden", "the graph 'east'");
        as("owner").post(DEPLOYMENTS, "{\"deployment\": {}}").refused(400, "bad_request", "resources is missing");
        as("owner").post(DEPLOYMENTS, request("latest")).refused(400, "bad_request", "LEDGER_ID");
        write("east.pg", SCHEMA);
        write("cluster.yaml", WITHOUT_WEST);
        as("owner").post(DEPLOYMENTS, request(id)).refused(400, "bad_request", "deletes its data");
        assertThat(as("owner").get(DEPLOYMENTS + "/" + id).ok().at("deployment", "status"))
                .isEqualTo("not_recorded");

        write("ops.yaml", OPS.replace("[owner, operator]", "[operator]"));
        assertThat(as("owner")
                        .post(DEPLOYMENTS, TestServer.with(request(id), "\"allow_data_loss\": true"))
                        .status())
                .isEqualTo(202);
        assertThat(awaitEnd("owner", id).at("deployment", "result", "graphs", "west"))
                .isEqualTo("deleted");
        as("owner").get(DEPLOYMENTS).refused(403, "forbidden", "config_manage");
        as("user").get(DEPLOYMENTS + "/" + id).refused(403, "forbidden", "config_manage");
        as("user").get("/graphs/west/schema").refused(404, "not_found", "graph not found");
    }

    @Test
    void aRequestWhoseBodyComesAfterADeploymentRunsUnderTheNewRelease() throws IOException {
        applyAndServe();
        Client revoked = invited("user", "POST", ADD, PIER), kept = invited("owner", "POST", ADD, PIER);
        write("east.yaml", POLICY.replace("[owner, user]", "[owner]"));
        write("east.gq", QUERIES.replace("delay: $delay", "delay: 7").replace("as name", "as name, $s.delay as delay"));
        apply();

        revoked.send(PIER).reply().refused(404, "not_found", "graph not found");
        assertThat(as("owner").post(STOPS, "").ok().at("row_count")).hasToString("0");
        kept.send(PIER).reply().ok();
        assertThat(as("owner").post(STOPS, "").ok().body()).contains("\"delay\":7");
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 5_000})
    void anUploadFinishesUnderTheNewReleaseIfThatAllowsIt(int rows) throws IOException {
        write("east.pg", SCHEMA.replace("}", "map: Blob? }"));
        applyAndServe();
        as("owner").post(ADD, PIER).ok();
        String load = "/graphs/east/load/ndjson", blob = "/graphs/east/blob?entity=node&type=Stop&id=Pier&property=map";
        String data = stops(rows);
        Client loader = invited("owner", "POST", load, data), uploader = invited("owner", "PUT", blob, data);
        List<Client> revoked = List.of(invited("user", "POST", load, data), invited("user", "PUT", blob, data));
        write("east.pg", SCHEMA.replace("}", "map: Blob?  zone: String? }"));
        write("east.yaml", POLICY.replace("[owner, user]", "[owner]"));
        apply();

        for (Client late : revoked) {
            late.send(data).reply().refused(403, "forbidden", "change");
        }
        loader.send(data).reply().ok();
        uploader.send(data).reply().ok();
        assertThat(as("owner").post(STOPS, "").ok().at("row_count")).hasToString("" + (rows + 1));
        assertThat(as("owner").get(blob).body()).isEqualTo(data);
        assertThat(Root.of(folder).objects().list("graphs/east.omni/blobs/")).hasSize(1);
    }

    @Test
    void aLiveFeedGoesOnUnlessTheNewPolicyRefusesIt() throws IOException {
        applyAndServe();
        Subscriber kept = Subscriber.to("/graphs/east/", as("owner")),
                revoked = Subscriber.to("/graphs/east/", as("user"));
        kept.next("caught_up");
        revoked.next("caught_up");
        write("east.yaml", POLICY.replace("[owner, user]", "[owner]"));
        apply();

        assertThat(revoked.next("end").data().toString()).contains("refused", "forbidden");
        assertThat(revoked.next()).isNull();
        as("owner").post(ADD, PIER).ok();
        assertThat(kept.next("block").changedIds()).containsExactly("Pier");
    }

    /** The server is not given the time to poll, and each route has a decision of the old policy in its cache. */
    @Test
    void everyReadFollowsAPolicyAtOnceAndTheGraphStaysOpen() throws IOException {
        applyAndServe();
        Graph opened = ((Serving.Ready) fleet.serving().graphs().get("east")).graph();
        Client user = as("user");
        Object commit = user.post(ADD, PIER).ok().at("commit", "graph_commit_id");
        for (String read :
                List.of("access", "queries", "schema", "branches", "commits", "commits/" + commit, "changes")) {
            user.get("/graphs/east/" + read).ok();
            write("east.yaml", POLICY.replace("[owner, user]", "[owner]"));
            apply();
            user.get("/graphs/east/" + read).refused(404, "not_found", "graph not found");
            write("east.yaml", POLICY);
            apply();
        }
        assertThat(((Serving.Ready) fleet.serving().graphs().get("east")).graph())
                .matches(opened::isSameAs);
    }

    @Test
    void aSingleWriterMendsItsOwnBlockedGraph() throws IOException, InterruptedException {
        apply();
        damage("west.yaml");
        server = serve(GraphOptions.defaults().withWriteMode(WriteMode.SINGLE));
        write("west.yaml", POLICY);
        String id = nextId();
        as("owner").post(DEPLOYMENTS, request(id));
        assertThat(awaitEnd("owner", id).at("deployment", "result", "graphs", "west"))
                .isEqualTo("applied");
        as("looker").get("/graphs/west/schema").ok();
    }

    @Test
    void aGraphThatIsDeletedUnderAServerCanBeCreatedAnew() throws IOException {
        applyAndServe();
        as("user").post("/graphs/west/load/ndjson", stops(5_000)).ok();
        write("cluster.yaml", WITHOUT_WEST);
        apply();
        as("owner").get(DEPLOYMENTS).ok();
        assertThat(folder.resolve("graphs/west.omni")).doesNotExist();

        write("cluster.yaml", YAML);
        apply();
        as("owner").get(DEPLOYMENTS).ok();
        assertThat(as("user")
                        .post(
                                "/graphs/west/query",
                                "{\"query\": \"query q() { match { $s: Stop } return { $s.name } }\"}")
                        .ok()
                        .body())
                .contains("\"row_count\":0");
    }

    @Test
    void anExportThatHadBegunGoesOnToItsEnd() throws IOException {
        applyAndServe();
        as("user").post("/graphs/east/load/ndjson", stops(100_000)).ok();
        Client export = as("user").sendPost("/graphs/east/export", "{}");
        Client.Reply head = export.head();
        write("east.gq", QUERIES + "\n");
        apply();
        as("owner").get(DEPLOYMENTS).ok();
        assertThat(export.body(head).lines().count()).isEqualTo(100_000);
    }

    private static String stops(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> "{\"type\":\"Stop\",\"data\":{\"name\":\"%0100d\"}}\n".formatted(i))
                .collect(Collectors.joining());
    }

    /** The server has accepted its head, and waits for its body. */
    private Client invited(String actor, String method, String path, String body) throws IOException {
        Client client = as(actor).sendHead(method, path, "Content-Length: " + body.length(), "Expect: 100-continue");
        assertThat(client.head().status()).isEqualTo(100);
        return client;
    }
}
