package omnigraph.graph;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.cache.WouldBlockException;
import omnigraph.graph.exec.QueryControl;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.result.RowBatch;
import omnigraph.graph.result.Rows;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reads that span many batches, files and an overlay, and the limits that stop them. Node 0 knows every node. */
class LargeQueryTest {
    private static final int NODES = 20_000;
    private static final String ENDLESS =
            "match { $a: P $b: P $c: P $a.age < $b.age or $b.age < $c.age } return { count($a) }";

    private static final List<Set<Integer>> KNOWS = new ArrayList<>();
    private static Graph graph;

    @BeforeAll
    static void create(@TempDir Path root) {
        graph = Graph.create(root, """
                node P { n: I32 @key  age: I32 @index  name: String }
                node Doc { n: I32 @key  body: String }
                edge Knows: P -> P
                """, GraphOptions.defaults());
        GraphFixture.load(
                graph,
                LoadMode.APPEND,
                IntStream.range(0, NODES)
                        .mapToObj(
                                n -> "{'type':'P','data':{'n':%d,'age':%d,'name':'%s'}}".formatted(n, age(n), name(n)))
                        .collect(joining("\n")));
        IntStream.range(0, NODES).forEach(_ -> KNOWS.add(new TreeSet<>()));
        Random random = new Random(3);
        link(IntStream.range(0, NODES).mapToObj(n -> new int[] {0, n}).toList());
        for (int edges : List.of(50_000, 10_000, 300)) {
            graph.fold();
            link(IntStream.range(0, edges)
                    .mapToObj(_ -> new int[] {random.nextInt(NODES), random.nextInt(1 + random.nextInt(NODES))})
                    .toList());
        }
        GraphFixture.mutate(graph, "update P set { age: 7 } where n < 3000 and age = 7 delete Knows where to = \"5\"");
        KNOWS.forEach(targets -> targets.remove(5));
    }

    private static void link(List<int[]> edges) {
        edges.forEach(edge -> KNOWS.get(edge[0]).add(edge[1]));
        GraphFixture.load(
                graph,
                LoadMode.APPEND,
                edges.stream()
                        .map(edge -> "{'edge':'Knows','from':'%d','to':'%d'}".formatted(edge[0], edge[1]))
                        .collect(joining("\n")));
    }

    @AfterAll
    static void close() {
        graph.close();
    }

    private static int age(int n) {
        return n * 31 % 97;
    }

    private static String name(int n) {
        return "name " + n * 7 % 5000;
    }

    @Test
    void listsEveryPairOnce() {
        List<List<Object>> pairs = new ArrayList<>();
        for (int n = 0; n < NODES; n++) {
            for (int other : KNOWS.get(n)) {
                pairs.add(List.of(n, other));
            }
        }

        assertThat(query("match { $a knows $b } return { $a.n, $b.n } order { $a.n, $b.n }").toList().stream()
                        .map(row -> List.copyOf(row.values()))
                        .toList())
                .isEqualTo(pairs);
    }

    @Test
    void countsPathsThatCouldNotBeListed() {
        long[] paths = new long[NODES];
        Arrays.fill(paths, 1);
        for (int hop = 0; hop < 5; hop++) {
            long[] shorter = paths.clone();
            Arrays.setAll(
                    paths,
                    n -> KNOWS.get(n).stream().mapToLong(to -> shorter[to]).sum());
        }
        String read = "match { $a knows $b $b knows $c $c knows $d $d knows $e $e knows $f } return { count($f) }";

        assertThat(column(query(read))).containsExactly(Arrays.stream(paths).sum());
    }

    @Test
    void mergesPathsInPartsWhenMemoryIsShort() {
        String read = "match { $a knows $b $b knows $c $c knows $d $a.age > 0 } return { sum($d.age) }";

        assertThat(column(query(read, withMemory(900_000)))).isEqualTo(column(query(read)));
    }

    @Test
    void aHubOrACommonKeyIsReadOnlyAsFarAsNeeded() {
        // Listing all of either would be more work than an event loop may do.
        for (String read : List.of(
                "match { $a: P { n: 0 } $a knows $b } return { $b.n } limit 1",
                "match { $a: P { n: 0 } exists { $a <knows> $_ } } return { $a.n }",
                "match { $a: P { n: 0 } exists { $a knows{1,} $b $b.age != 3 } } return { $a.n }",
                "match { $a: P { n: 0 } $b: P { n: 19999 } $a knows $b } return { $b.n }",
                "match { $a $e:knows $b $e.@src = \"0\" } return { $e.@dst } limit 1")) {
            warm(read);

            assertThat(query(read, QueryControl.of(Blocking.FORBIDDEN)).toList())
                    .as(read)
                    .hasSize(1);
        }
    }

    @Test
    void aLookupSpansBatchesAndFiles() {
        assertThat(column(query(
                        "match { $a $e:knows $b $e.@src in [\"0\", \"77\"] } return { count(distinct $e.@dst) }")))
                .containsExactly((long) KNOWS.get(0).size());
    }

    @Test
    void refusesACountBeyondItsType() {
        assertFails(
                ErrorCode.LIMIT_EXCEEDED, "I64", query("match { $a: P $b: P $c: P $d: P $e: P } return { count($a) }"));
    }

    @Test
    void findsEachLevelOfASearch() {
        Set<Integer> seen = new TreeSet<>(Set.of(77));
        Set<Integer> level = Set.of(77);
        for (int hops = 1; hops <= 7; hops++) {
            level = new TreeSet<>(level.stream()
                    .flatMap(n -> KNOWS.get(n).stream())
                    .filter(seen::add)
                    .toList());
            String read =
                    "match { $a: P { n: 77 } $a knows{%d,%d} $b } return { $b.n } order { $b.n }".formatted(hops, hops);

            assertThat(column(query(read))).isEqualTo(List.copyOf(level));
        }
    }

    @Test
    void topRowsAreTheFirstOfTheWholeOrder() {
        List<Integer> all = IntStream.range(0, NODES)
                .boxed()
                .sorted(comparingInt((Integer n) -> -age(n))
                        .thenComparing(LargeQueryTest::name)
                        .thenComparing(String::valueOf))
                .toList();
        for (int limit : List.of(1, 10, 1500, NODES)) {
            assertThat(column(query("match { $p: P } return { $p.n } order { $p.age desc, $p.name } limit " + limit)))
                    .isEqualTo(all.subList(0, limit));
        }
    }

    @Test
    void groupsJoinsAndRangesSpanBatches() {
        assertThat(column(query("match { $p: P } return { count($p), $p.name }")))
                .hasSize(5000)
                .containsOnly(4L);
        assertThat(column(query("match { $p: P $q: P $p.name = $q.name } return { count($p) }")))
                .containsExactly(4L * NODES);
        assertThat(column(query("match { $p: P $p.age >= 7 $p.age < 30 } return { $p.n } order { $p.n }")))
                .isEqualTo(IntStream.range(0, NODES)
                        .filter(n -> age(n) >= 7 && age(n) < 30)
                        .boxed()
                        .toList());
    }

    @Test
    void streamsInLittleMemoryAndFromAnyThread() {
        Rows rows = query("match { $a: P $b: P } return { $a.name, $b.name }", withMemory(400_000));

        for (int pull = 0; pull < 100; pull++) {
            assertThat(CompletableFuture.supplyAsync(rows::next).join().size()).isBetween(1, 1024);
        }
    }

    @Test
    void longTextsComeInSmallBatches() {
        GraphFixture.load(
                graph,
                LoadMode.APPEND,
                IntStream.range(0, 12)
                        .mapToObj(n -> "{'type':'Doc','data':{'n':%d,'body':'%s'}}".formatted(n, "x".repeat(400_000)))
                        .collect(joining("\n")));
        Rows rows = query("match { $d: Doc } return { $d.body }");
        List<Integer> sizes = new ArrayList<>();
        for (RowBatch batch = rows.next(); batch != null; batch = rows.next()) {
            sizes.add(batch.size());
        }

        assertThat(sizes).containsExactly(3, 3, 3, 3);
    }

    @Test
    void sortsGroupsAndJoinsAreCharged() {
        for (String read : List.of(
                "match { $p: P } return { $p.n } order { $p.name }",
                "match { $p: P } return { $p.n, count($p) }",
                "match { $p: P } return distinct { $p.name }",
                "match { $p: P } return { count(distinct $p.name) }",
                "match { $p: P $q: P $p.name = $q.name } return { count($p) }")) {
            assertFails(ErrorCode.LIMIT_EXCEEDED, "query_memory_bytes is 60000", query(read, withMemory(60_000)));
        }
        assertThat(column(query("match { $p: P } return { $p.n } order { $p.name } limit 5", withMemory(60_000))))
                .hasSize(5);
    }

    @Test
    void stopsAtItsDeadlineAndStaysFailed() {
        Rows rows = query(
                ENDLESS, new QueryControl(Blocking.ALLOWED, Duration.ofMillis(20), QueryControl.DEFAULT_MEMORY_BYTES));

        assertFails(ErrorCode.TIMED_OUT, "20 ms", rows);
        assertFails(ErrorCode.TIMED_OUT, "20 ms", rows);
    }

    @Test
    void stopsWhenAnotherThreadCancels() {
        QueryControl first = QueryControl.of(Blocking.FORBIDDEN);
        Rows rows = query(ENDLESS, first.withBlocking(Blocking.ALLOWED));

        CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS).execute(first::cancel);

        assertFails(ErrorCode.CANCELLED, "cancelled", rows);
    }

    @Test
    void anEventLoopRunsOnlySmallWarmQueries() {
        QueryControl loop = QueryControl.of(Blocking.FORBIDDEN);
        String friends = "match { $a: P { n: %d } $a knows $b } return { $b.name }";
        String crowd = "match { $a: P $b: P } return { $a.name, $b.name } limit 500";
        for (String small : List.of(friends.formatted(77), "match { $p: P } return { $p } limit 100")) {
            warm(small);
            assertThat(column(query(small))).isEqualTo(column(query(small, loop)));
        }
        for (String large : List.of(friends.formatted(0), "match { $p: P } return { $p.name }", crowd)) {
            query(large).toList();
            assertThatThrownBy(() -> query(large, loop).toList()).as(large).isInstanceOf(WouldBlockException.class);
        }
    }

    @Test
    void javaProgramsGetJavaValues() {
        String source = """
                query q($u: U64, $f: F32, $d: Date, $t: DateTime, $l: [I32], $none: Bool?) {
                  match { $p: P { n: 1 } } return { $p, $u, $f, $d, $t, $l, $none }
                }""";
        Map<String, Object> values = Map.of(
                "u", BigInteger.TWO.pow(63),
                "f", 0.99f,
                "d", LocalDate.of(2031, 3, 9),
                "t", Instant.ofEpochMilli(1250),
                "l", List.of(1, 2));

        assertThat(graph.snapshot()
                        .query(QueryRequest.of(source, values))
                        .toList()
                        .getFirst())
                .containsAllEntriesOf(values)
                .containsEntry("none", null)
                .containsEntry("p", Map.of("@id", "1", "n", 1, "age", age(1), "name", name(1)));
    }

    private static QueryControl withMemory(long bytes) {
        return new QueryControl(Blocking.ALLOWED, QueryControl.DEFAULT_TIMEOUT, bytes);
    }

    private static Rows query(String read) {
        return query(read, QueryControl.defaults());
    }

    private static Rows query(String read, QueryControl control) {
        return graph.snapshot().query(QueryRequest.of("query q() { " + read + " }"), control);
    }

    /** A file is indexed in memory only once enough reads have searched it on disk. */
    private static void warm(String read) {
        for (int i = 0; i < 5000; i++) {
            query(read).toList();
        }
    }

    private static List<Object> column(Rows rows) {
        return rows.toList().stream().map(row -> row.values().iterator().next()).toList();
    }

    private static void assertFails(ErrorCode code, String message, Rows rows) {
        GraphException failure = catchThrowableOfType(GraphException.class, rows::toList);
        assertThat(failure).isNotNull().hasMessageContaining(message);
        assertThat(failure.code()).isEqualTo(code);
    }
}
