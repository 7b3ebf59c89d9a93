package omnigraph.dataplane;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.f4b6a3.ulid.UlidCreator;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.write.WriteMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every kind of write, sent again and again while one deployment follows another. */
class OvertakenRequestsTest extends ClusterServerFixture {
    private static final String EAST = "/graphs/east/";
    private static final String RIGHTS = POLICY.replace(
                    "[schema_apply]", "[branch_create, branch_delete, branch_merge]")
            .replace("change,", "change, maintain,");

    private interface Work {
        /** {@code name} has not been used before. */
        void run(Client client, String name) throws IOException, InterruptedException;
    }

    private static final List<Work> KINDS = List.of(
            (client, name) -> client.post(ADD, PIER.replace("Pier", name)).ok(),
            (client, name) -> client.post(ADD, " ".repeat(50_000) + PIER.replace("Pier", name))
                    .ok(),
            (client, name) -> client.post(
                            EAST + "load",
                            new JsonObject().put("data", stop(name)).encode())
                    .ok(),
            (client, name) -> client.sendHead(
                            "PUT",
                            EAST + "blob?entity=node&type=Stop&id=Pier&property=map",
                            "Content-Length: " + name.length())
                    .send(name)
                    .reply()
                    .ok(),
            (client, name) -> new McpClient(client, "/mcp?graph=east")
                    .ok("mutate", "name", "add", "params", Map.of("name", name)),
            (client, name) -> new McpClient(client, "/mcp?graph=east")
                    .ok("load", "mode", "append", "data", " ".repeat(50_000) + stop(name)),
            (client, _) -> new McpClient(client, "/mcp?graph=east").ok("query", "name", "stops"),
            OvertakenRequestsTest::forkMergeAndDelete,
            OvertakenRequestsTest::optimize);

    @ParameterizedTest
    @CsvSource({"QUEUED", "OPTIMISTIC"})
    void noneFails(WriteMode mode) throws Exception {
        deploy(0);
        server = serve(GraphOptions.defaults().withWriteMode(mode));
        as("owner").post(ADD, PIER).ok();
        var done = new AtomicBoolean();
        List<Future<?>> senders = new ArrayList<>();
        try (var threads = Executors.newCachedThreadPool()) {
            for (Work work : KINDS) {
                Client client = as("owner");
                senders.add(threads.submit(() -> {
                    do {
                        work.run(client, UlidCreator.getUlid().toString());
                        Thread.sleep(10);
                    } while (!done.get());
                    return null;
                }));
            }
            try {
                for (int round = 1; round <= 12; round++) {
                    deploy(round);
                }
            } finally {
                done.set(true);
            }
        }
        for (Future<?> sender : senders) {
            sender.get();
        }
    }

    /** The policy alternates between two, so that a release comes back, and now and then the schema changes. */
    private void deploy(int round) throws IOException {
        write("east.yaml", RIGHTS + "\n".repeat(round % 2));
        write("east.pg", SCHEMA.replace("}", "map: Blob?  extra%d: I32? }".formatted(round / 4)));
        apply();
    }

    private static void forkMergeAndDelete(Client client, String name) throws IOException {
        client.post(EAST + "load/ndjson?from=main&branch=b" + name, stop(name)).ok();
        Client.Reply merged =
                client.post(EAST + "branches/merge", "{\"source\": \"b%s\", \"delete_branch\": true}".formatted(name));
        assertThat(merged.ok().at("branch_deleted")).as(merged.body()).isEqualTo(true);
    }

    private static void optimize(Client client, String id) throws IOException, InterruptedException {
        Client.Reply record;
        // The one before has succeeded, but may not have given up its place yet.
        do {
            record = client.post(EAST + "operations/optimize", "{\"operation_id\": \"%s\"}".formatted(id));
        } while (record.status() == 429);
        while (Boolean.TRUE.equals(record.at("in_progress"))) {
            Thread.sleep(5);
            record = client.get(EAST + "operations/" + id).ok();
        }
        assertThat(record.at("operation", "state")).as(record.body()).isEqualTo("succeeded");
    }

    private static String stop(String name) {
        return "{\"type\":\"Stop\",\"data\":{\"name\":\"%s\"}}".formatted(name);
    }
}
