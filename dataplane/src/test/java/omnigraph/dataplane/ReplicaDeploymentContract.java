package omnigraph.dataplane;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import omnigraph.graph.GraphOptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Two servers on one root. No test waits for a poll: once a deployment has ended, the next request must follow it. */
abstract class ReplicaDeploymentContract extends ClusterServerFixture {

    List<Server> replicas;

    @BeforeEach
    void serveTwice() {
        applyAndServe();
        replicas = List.of(server, serve(GraphOptions.defaults()));
    }

    /** Each release renames the property that its queries use, so any mix of two would fail to compile. */
    @Test
    void noRequestFailsOrMixesTwoReleases() throws Exception {
        var done = new AtomicBoolean();
        try (var threads = Executors.newCachedThreadPool()) {
            List<Future<Integer>> writers = new ArrayList<>(), readers = new ArrayList<>();
            for (Server replica : replicas) {
                Client reader = as("user", replica), writer = as("user", replica), neighbour = as("user", replica);
                readers.add(threads.submit(succeeding(done, () -> reader.post(STOPS, ""))));
                readers.add(threads.submit(succeeding(done, () -> neighbour.get("/graphs/west/schema"))));
                writers.add(threads.submit(succeeding(
                        done,
                        () -> writer.post(
                                ADD, PIER.replace("Pier", UUID.randomUUID().toString())))));
            }
            try {
                for (int round = 1; round <= 4; round++) {
                    String property = "delay" + round;
                    rename(round == 1 ? "delay" : "delay" + (round - 1), property);
                    deploy(round % 2 == 0);
                    for (Server replica : replicas) {
                        assertThat(as("user", replica).post(STOPS, "").ok().body())
                                .contains(property);
                    }
                }
            } finally {
                done.set(true);
            }
            int written = 0;
            for (Future<Integer> writer : writers) {
                written += writer.get();
            }
            for (Future<Integer> reader : readers) {
                reader.get();
            }
            assertThat(as("user").post(STOPS, "").ok().at("row_count")).hasToString("" + written);
        }
    }

    @Test
    void grantsAndTheirLossReachEveryReplicaAtOnce() throws Exception {
        for (Server replica : replicas) {
            as("user", replica).post(STOPS, "").ok();
            as("looker", replica).post(ADD, PIER).refused(404, "not_found", "stored query");
            as("looker", replica).post("/graphs/east/export", "{}").refused(403, "forbidden", "export");
            as("user", replica).get("/graphs").refused(403, "forbidden", "graph_list");
        }
        write("east.yaml", POLICY.replace("[owner, user]", "[owner, looker]"));
        apply();
        as("looker", replicas.getFirst()).post("/graphs/east/export", "{}").ok();
        as("user", replicas.getLast()).post(STOPS, "").refused(404, "not_found", "graph not found");

        write("east.yaml", POLICY);
        write("west.yaml", POLICY);
        write("east.gq", QUERIES.replace("stops()", "all()"));
        apply();
        as("owner", replicas.getFirst()).post("/graphs/east/queries/all", "").ok();
        as("looker", replicas.getFirst()).get("/graphs/west/schema").ok();
        assertThat(discovered("looker", replicas.getLast())).containsExactly("east", "west");

        write("ops.yaml", OPS.replace("[owner, operator]", "[owner, user]"));
        deploy(true);
        for (Server replica : replicas.reversed()) {
            as("operator", replica).get("/graphs").refused(403, "forbidden", "graph_list");
            as("user", replica).get(DEPLOYMENTS).ok();
        }
    }

    @Test
    void aGraphIsRemovedAndAddedAgainOnEveryReplicaAtOnce() throws IOException {
        String stop = "{\"type\":\"Stop\",\"data\":{\"name\":\"Pier\"}}";
        as("user").post("/graphs/west/load/ndjson", stop).ok();
        write("cluster.yaml", WITHOUT_WEST);
        apply();
        for (Server replica : replicas) {
            as("user", replica).get("/graphs/west/schema").refused(404, "not_found", "graph not found");
            assertThat(discovered("user", replica)).containsExactly("east");
        }
        assertThat(root().objects().list("graphs/west.omni/")).isEmpty();

        write("cluster.yaml", YAML);
        apply();
        for (Server replica : replicas) {
            assertThat(as("user", replica)
                            .post("/graphs/west/export", "{}")
                            .ok()
                            .body())
                    .isEmpty();
        }
        as("user", replicas.getLast()).post("/graphs/west/load/ndjson", stop).ok();
    }

    private void deploy(boolean throughAServer) throws IOException, InterruptedException {
        if (throughAServer) {
            String id = nextId();
            assertThat(as("owner").post(DEPLOYMENTS, request(id)).status()).isEqualTo(202);
            assertThat(awaitEnd("owner", id).at("deployment", "result", "converged"))
                    .isEqualTo(true);
        } else {
            apply();
        }
    }

    private void rename(String from, String to) throws IOException {
        write("east.pg", "node Stop { name: String @key  %s: I32? @rename_from(\"%s\") }".formatted(to, from));
        write("east.gq", QUERIES.replace("$s.name as name", "$s." + to).replace("delay: $delay", to + ": $delay"));
    }

    private List<Object> discovered(String actor, Server replica) throws IOException {
        return each(as(actor, replica).get("/graphs/discovery").ok().at("graphs"), "graph_id");
    }

    /** Gives the number of requests. */
    private static Callable<Integer> succeeding(AtomicBoolean done, Callable<Client.Reply> request) {
        return () -> {
            int count = 0;
            do {
                request.call().ok();
                count++;
                Thread.sleep(5);
            } while (!done.get());
            return count;
        };
    }
}
