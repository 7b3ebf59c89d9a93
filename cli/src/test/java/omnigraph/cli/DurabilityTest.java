package omnigraph.cli;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static omnigraph.cli.Omnigraph.JSON;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import omnigraph.cli.Omnigraph.Server;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** SIGKILL loses no acknowledged write and splits none. Each write is an order, its items and the edges between. */
class DurabilityTest {
    private static final String SCHEMA = """
            node Order { code: String @key  items: I32 }
            node Item { code: String @key  order: String  note: String }
            edge Holds: Order -> Item
            """;
    private static final String PLACE_ORDER = """
            query place($order: String, $first: String, $second: String, $note: String) {
              insert Order { code: $order, items: 0 }
              insert Item { code: $first, order: $order, note: $note }
              insert Holds { from: $order, to: $first }
              insert Item { code: $second, order: $order, note: $note }
              insert Holds { from: $order, to: $second }
              update Order set { items: 2 } where code = $order
            }
            """;
    /** Long enough that every round fills several overlays and checkpoints, at their default sizes. */
    private static final String NOTE = "n".repeat(4_000);

    private static final int ROUNDS = 5, MUTATORS = 6, LOADERS = 2;

    @TempDir
    Path folder;

    private final AtomicInteger lastOrder = new AtomicInteger();
    private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    private Omnigraph omnigraph;

    @BeforeEach
    void createGraph() throws Exception {
        omnigraph = new Omnigraph(folder);
        omnigraph.init("shop.omni", SCHEMA);
    }

    @Test
    void killedAmongWritersFoldsAndCheckpoints() throws Exception {
        var random = new Random(1);
        for (int round = 0; round < ROUNDS; round++) {
            try (Server server = serve()) {
                assertEveryOrderIsWhole(server);
                killAfter(300 + random.nextInt(500), server);
            }
        }
        try (Server server = serve()) {
            assertEveryOrderIsWhole(server);
        }
        try (Stream<Path> files = Files.walk(folder.resolve("shop.omni"))) {
            assertThat(files.map(file -> folder.relativize(file).toString()).toList())
                    .anyMatch(file -> file.endsWith(".lance"))
                    .anyMatch(file -> file.contains("checkpoints/roots/"));
        }
    }

    @Test
    void killedJustAfterALargeLoad() throws Exception {
        try (Server server = serve()) {
            acknowledged.add(load(server, 100_000, "short"));
            server.kill();
        }
        try (Server server = serve()) {
            assertEveryOrderIsWhole(server);
        }
    }

    private Server serve() throws IOException {
        return omnigraph.serve("shop.omni", "--unauthenticated");
    }

    private void killAfter(int writes, Server server) throws Exception {
        var enough = new CountDownLatch(writes);
        var writers = new ArrayList<Future<IOException>>();
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < MUTATORS + LOADERS; i++) {
                boolean loads = i < LOADERS;
                writers.add(threads.submit(() -> writeUntilCut(server, loads, enough)));
            }
            enough.await();
            boolean alive = server.running().process().isAlive();
            server.kill();
            assertThat(alive).as("the server lived until it was killed").isTrue();
        }
        for (Future<IOException> writer : writers) {
            writer.get();
        }
        assertThat(acknowledged).hasSizeGreaterThanOrEqualTo(writes);
    }

    private IOException writeUntilCut(Server server, boolean loads, CountDownLatch enough) throws InterruptedException {
        try {
            for (int turn = 0; ; turn++) {
                // The larger loads do not fit an overlay, and go straight to Lance.
                acknowledged.add(loads ? load(server, turn % 8 == 7 ? 1_200 : 20, NOTE) : mutate(server));
                enough.countDown();
            }
        } catch (IOException cut) {
            return cut;
        } finally {
            while (enough.getCount() > 0) {
                enough.countDown();
            }
        }
    }

    private String mutate(Server server) throws IOException, InterruptedException {
        String order = "o" + lastOrder.incrementAndGet();
        var params = Map.of("order", order, "first", order + "-0", "second", order + "-1", "note", NOTE);
        server.post("/graphs/shop/mutate", JSON.writeValueAsString(Map.of("query", PLACE_ORDER, "params", params)));
        return order;
    }

    private String load(Server server, int items, String note) throws IOException, InterruptedException {
        String order = "o" + lastOrder.incrementAndGet();
        String records = IntStream.range(0, items)
                        .mapToObj(i -> """
                {"type":"Item","data":{"code":"%1$s-%2$s","order":"%1$s","note":"%3$s"}}
                {"edge":"Holds","from":"%1$s","to":"%1$s-%2$s"}
                """.formatted(order, i, note))
                        .collect(joining())
                + "{\"type\":\"Order\",\"data\":{\"code\":\"%s\",\"items\":%s}}".formatted(order, items);
        server.post("/graphs/shop/load/ndjson?mode=append", "application/x-ndjson", records);
        return order;
    }

    private void assertEveryOrderIsWhole(Server server) throws IOException, InterruptedException {
        var declared = counts(server, "match { $o: Order } return { $o.code as id, $o.items as n }");
        var items = counts(server, "match { $i: Item } return { $i.order as id, count($i) as n }");
        var edges = counts(server, "match { $o: Order $o $h:holds $i } return { $o.code as id, count($i) as n }");
        assertThat(acknowledged.stream().filter(order -> !declared.containsKey(order)))
                .as("lost orders")
                .isEmpty();
        assertThat(Stream.of(declared, items, edges)
                        .flatMap(counts -> counts.keySet().stream())
                        .filter(order -> !Objects.equals(declared.get(order), items.get(order))
                                || !Objects.equals(declared.get(order), edges.get(order)))
                        .collect(toSet()))
                .as("orders that are partly there")
                .isEmpty();
        // What one restart has shown must outlive the next kill too.
        acknowledged.addAll(declared.keySet());
    }

    private static Map<String, Integer> counts(Server server, String body) throws IOException, InterruptedException {
        var counts = new HashMap<String, Integer>();
        for (JsonNode row : server.rows("shop", body)) {
            assertThat(counts.put(row.get("id").asText(), row.get("n").asInt())).isNull();
        }
        return counts;
    }
}
