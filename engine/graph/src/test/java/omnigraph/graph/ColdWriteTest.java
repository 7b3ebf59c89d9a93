package omnigraph.graph;

import static omnigraph.compiler.error.ErrorCode.CONSTRAINT_VIOLATED;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.schema.DataLoss;
import omnigraph.graph.write.WriteOptions;
import omnigraph.storage.Storage;
import omnigraph.storage.column.Column;
import omnigraph.storage.lance.TableStore;
import omnigraph.storage.store.ObjectStore;
import org.junit.jupiter.api.Test;

/** What a write reads in a process that has nothing cached. */
class ColdWriteTest extends GraphFixture {
    private static final String SCHEMA = """
            node User { name: String @key  email: String @unique  age: I32?  badge: I64? }
            node Team { number: I64 @key  motto: String? }
            edge Member: User -> Team @card(1..2)
            """;

    private static final List<String> WRITES = List.of(
            "insert User { name: \"new\", email: \"new@\" }  insert Member { from: \"new\", to: \"77\" }",
            "update User set { age: 30 } where name = \"u1234\"",
            "update User set { age: 31 } where email = \"e2345@\" and age = 45",
            "update Team set { motto: \"go\" } where number = 55",
            "delete User where name = \"u3456\"");

    /** Bytes of objects, and values decoded from data files. */
    private record Cost(long bytes, long values) {}

    @Test
    void aOneRowWriteReadsAboutAsMuchOfATableTenTimesTheSize() {
        Map<String, Cost> small = costs(root.resolve("small"), 20_000);
        Map<String, Cost> large = costs(root.resolve("large"), 200_000);

        for (String write : WRITES) {
            assertThat(large.get(write).bytes())
                    .as(write)
                    .isBetween(1L, small.get(write).bytes() * 3 / 2);
            assertThat(large.get(write).values())
                    .as(write)
                    .isLessThanOrEqualTo(Math.min(1024, small.get(write).values()));
        }
        assertThat(large.get(WRITES.getFirst()).values())
                .as("an insert opens no data file")
                .isZero();
    }

    @Test
    void manyWritesEndUpInMemory() throws IOException {
        fill(root, 5_000);
        graph = open(GraphOptions.defaults());
        for (int n = 0; n < 300; n++) {
            mutate("update User set { age: 1 } where name = \"u%d\"".formatted(n));
        }
        deleteAll("keys");
        deleteAll("tables");

        assertThat(mutate("update User set { age: 2 } where name = \"u4999\"").affectedNodes())
                .isEqualTo(1);
    }

    @Test
    void aMissingOrDamagedTreeIsBuiltAgain() throws IOException {
        fill(root, 5_000);
        Map<Path, byte[]> trees = new HashMap<>();
        for (Path tree : files("keys")) {
            trees.put(tree, Files.readAllBytes(tree));
        }
        for (int damage = 0; damage < 3; damage++) {
            for (Path tree : trees.keySet()) {
                byte[] bytes = trees.get(tree).clone();
                for (int at = 100; at < bytes.length; at += 1000) {
                    bytes[at] ^= 1;
                }
                Files.deleteIfExists(tree);
                if (damage > 0) {
                    Files.write(tree, damage == 1 ? bytes : Arrays.copyOf(trees.get(tree), 50));
                }
            }
            reopen(GraphOptions.defaults());

            refused(
                    CONSTRAINT_VIOLATED,
                    "User \"u77\" has the same",
                    () -> mutate("update User set { email: \"e77@\" } where name = \"u5\""));

            int mended = 0;
            for (Path tree : files("keys")) {
                mended += Arrays.equals(Files.readAllBytes(tree), trees.get(tree)) ? 1 : 0;
            }
            assertThat(mended).as("the users' ids and emails").isEqualTo(2);
        }
    }

    @Test
    void aLaterUniqueGetsItsTreesToo() {
        fill(root, 20_000);
        graph = open(GraphOptions.defaults());
        graph.applySchema(WriteOptions.DEFAULT, SCHEMA.replace("badge: I64?", "badge: I64? @unique"), DataLoss.REFUSED);

        assertThat(cost(root, WRITES.getFirst().replace("email:", "badge: 20000, email:"))
                        .values())
                .isZero();
        reopen(GraphOptions.defaults());
        refused(
                CONSTRAINT_VIOLATED,
                "@unique(badge)",
                () -> mutate("update User set { badge: 9 } where name = \"new\""));
    }

    private static Map<String, Cost> costs(Path folder, int users) {
        fill(folder, users);
        Map<String, Cost> costs = new HashMap<>();
        WRITES.forEach(write -> costs.put(write, cost(folder, write)));
        return costs;
    }

    private static Cost cost(Path folder, String write) {
        AtomicLong bytes = new AtomicLong();
        AtomicLong values = new AtomicLong();
        Storage real = Storage.local(folder);
        Storage counted = new Storage(
                real.location(),
                real.log(),
                Watched.after(
                        ObjectStore.class,
                        real.objects(),
                        (_, result) -> bytes.addAndGet(result instanceof byte[] read ? read.length : 0)),
                Watched.after(
                        TableStore.class,
                        real.tables(),
                        (_, result) -> values.addAndGet(result instanceof Column read ? read.size() : 0)),
                real.scratch());
        try (Graph cold = Graph.open(counted, GraphOptions.defaults())) {
            assertThat(mutate(cold, write).affectedNodes()).as(write).isEqualTo(1);
        }
        return new Cost(bytes.get(), values.get());
    }

    private static void fill(Path folder, int users) {
        StringBuilder records = new StringBuilder();
        for (int n = 0; n < users; n++) {
            records.append("{'type':'User','data':{'name':'u" + n + "','email':'e" + n + "@','age':" + n % 100
                            + ",'badge':" + n + "}}\n")
                    .append("{'type':'Team','data':{'number':" + n + "}}\n")
                    .append("{'edge':'Member','from':'u" + n + "','to':'" + n * 7 % users + "'}\n");
        }
        try (Graph filled = Graph.create(folder, SCHEMA, GraphOptions.defaults().withUpkeep(64 << 10, 1 << 20))) {
            load(filled, LoadMode.APPEND, records.toString());
        }
    }

    private List<Path> files(String folder) throws IOException {
        try (Stream<Path> paths = Files.walk(root.resolve(folder))) {
            return paths.filter(Files::isRegularFile).toList();
        }
    }

    private void deleteAll(String folder) throws IOException {
        for (Path file : files(folder)) {
            Files.delete(file);
        }
    }
}
