package omnigraph.dataplane;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.f4b6a3.ulid.UlidCreator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import omnigraph.async.wire.Wire;
import omnigraph.cluster.ClusterJson;
import omnigraph.cluster.Config;
import omnigraph.cluster.Fleet;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.write.WriteMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LiveDeploymentTest extends ClusterServerFixture {
    private static final String DEPLOYMENTS = "/cluster/deployments",
            STOPS = "/graphs/east/queries/stops",
            ADD = "/graphs/east/queries/add";
    private static final String PIER = "{\"params\": {\"name\": \"Pier\"}}";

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
        write("cluster.yaml", YAML.replaceAll("  west.*\n", ""));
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

    /** Each release renames the property that its query reads, so any mix of two would fail to compile. */
    @Test
    void noReplicaMixesTwoReleasesAndOtherGraphsNeverPause() throws Exception {
        applyAndServe();
        var done = new AtomicBoolean();
        try (var threads = Executors.newCachedThreadPool()) {
            List<Future<Set<Integer>>> east = new ArrayList<>(), west = new ArrayList<>();
            for (Server replica : List.of(server, serve(GraphOptions.defaults()))) {
                Client reader = as("user", replica), writer = as("user", replica), neighbour = as("user", replica);
                east.add(threads.submit(statuses(done, () -> reader.post(STOPS, ""))));
                east.add(threads.submit(statuses(done, () -> writer.post(ADD, PIER))));
                west.add(threads.submit(statuses(done, () -> neighbour.get("/graphs/west/schema"))));
            }
            try {
                String property = "delay";
                for (int round = 0; round < 4; round++) {
                    String renamed = "delay" + round;
                    write(
                            "east.pg",
                            "node Stop { name: String @key  %s: I32? @rename_from(\"%s\") }"
                                    .formatted(renamed, property));
                    write(
                            "east.gq",
                            QUERIES.replace("$s.name as name", "$s." + renamed)
                                    .replace("delay: $delay", renamed + ": $delay"));
                    apply();
                    while (!as("user").post(STOPS, "").body().contains(renamed)) {
                        Thread.sleep(10);
                    }
                    property = renamed;
                }
            } finally {
                done.set(true);
            }
            for (var seen : east) {
                assertThat(seen.get()).contains(200).isSubsetOf(200, 503);
            }
            for (var seen : west) {
                assertThat(seen.get()).containsExactly(200);
            }
        }
    }

    @Test
    void whatBeganUnderTheOldPolicyDoesNotGoOnUnderIt() throws IOException, InterruptedException {
        applyAndServe();
        Client writer = as("user").sendHead("POST", ADD, "Content-Length: " + PIER.length(), "Expect: 100-continue");
        assertThat(writer.head().status()).isEqualTo(100);
        Client feed = as("user").sendHead("GET", "/graphs/east/changes", "Accept: text/event-stream");
        assertThat(feed.head().status()).isEqualTo(200);
        write("east.yaml", POLICY.replace("[owner, user]", "[owner]"));
        apply();
        as("owner").get(DEPLOYMENTS).ok();

        writer.send(PIER).reply().refused(503, "service_unavailable", "retry");
        assertThat(as("owner").post(STOPS, "").ok().body()).contains("\"row_count\":0");
        as("owner").post(ADD, PIER).ok();
        assertThat(new String(feed.chunks().readAllBytes(), UTF_8)).doesNotContain("Pier");
    }

    @Test
    void aServerThatHasNotCaughtUpGrantsNothingUnderTheOldPolicyAndLogsLittle() throws IOException {
        applyAndServe();
        Object commit = as("user").post(ADD, PIER).ok().at("commit", "graph_commit_id");
        List<String> reads =
                List.of("access", "queries", "schema", "branches", "commits", "commits/" + commit, "changes");
        for (String read : reads) {
            as("user").get("/graphs/east/" + read).ok();
        }
        write("east.yaml", POLICY.replace("[owner, user]", "[owner]"));
        var log = new ByteArrayOutputStream();
        PrintStream usual = System.err;
        // Holding its lock keeps the fleet from reopening the graph.
        Fleet lagging = fleet;
        synchronized (lagging) {
            apply();
            System.setErr(new PrintStream(log, true, UTF_8));
            try {
                for (String read : reads) {
                    as("user").get("/graphs/east/" + read).refused(503, "service_unavailable", "retry");
                }
            } finally {
                System.setErr(usual);
            }
        }
        assertThat(log.toString(UTF_8).lines().filter(line -> line.contains("was refused")))
                .hasSizeLessThan(reads.size());
    }

    @Test
    void aGraphThatIsDeletedUnderAServerCanBeCreatedAnew() throws IOException {
        applyAndServe();
        as("user").post("/graphs/west/load/ndjson", stops(5_000)).ok();
        write("cluster.yaml", YAML.replaceAll("  west.*\n", ""));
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

    private static Callable<Set<Integer>> statuses(AtomicBoolean done, Callable<Client.Reply> request) {
        return () -> {
            Set<Integer> seen = new HashSet<>();
            do {
                seen.add(request.call().status());
                Thread.sleep(5);
            } while (!done.get() || !seen.contains(200));
            return seen;
        };
    }

    private String nextId() throws IOException {
        Client.Reply status = as("operator").get(DEPLOYMENTS).ok();
        return status.at("status", "ledger_id") + ":" + status.at("status", "next_sequence") + ":"
                + UlidCreator.getUlid();
    }

    private String request(String id) {
        Wire body = json -> {
            json.writeStringField("deployment_id", id);
            Wire.writeField(
                    json,
                    "deployment",
                    fields -> ClusterJson.writeFields(Config.read(folder, null).deployment(), fields));
        };
        return new String(body.toJson(), UTF_8);
    }

    private Client.Reply awaitEnd(String actor, String id) throws IOException, InterruptedException {
        Client client = as(actor);
        while (client.get(DEPLOYMENTS + "/" + id).ok().at("in_progress").equals(true)) {
            Thread.sleep(10);
        }
        return client.get(DEPLOYMENTS + "/" + id);
    }
}
