package omnigraph.graph;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.schema.DataLoss;
import omnigraph.graph.write.WriteOptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** {@code nearest} on a property that is large enough for its {@code @index} to be used. */
@Timeout(300)
@Tag("simd")
class ApproximateSearchTest extends VectorFixture {
    private static final double RECALL = 0.95;
    private static final int QUERIES = 40;
    private static final int ROWS = 13_000;
    private static final GraphOptions SMALL_OVERLAYS = GraphOptions.defaults().withUpkeep(1 << 20, 4 << 20);

    @Test
    void keepsItsRecallUnderFiltersAndThroughChanges() {
        create(SCHEMA, SMALL_OVERLAYS);
        int rows = 46_000;
        int topics = 40;
        var clusters = new Clusters(topics, 8, 0.7);
        // The first file has its topics mixed. The second has five others, one after another.
        put(0, 32_000, n -> n % 50 == 0 ? null : clusters.in(n % (topics - 5)));
        put(32_000, rows, n -> clusters.in(topics - 1 - (n - 32_000) / 2800));
        load(
                LoadMode.APPEND,
                IntStream.range(0, rows)
                        .filter(n -> n % 3 > 0)
                        .mapToObj(n -> "{'edge':'Cites','from':'%06d','to':'000001'}\n".formatted(n))
                        .collect(joining()));
        buildIndexes();
        List<float[]> queries = queries(clusters::any);

        assertThat(explain(""))
                .isEqualTo("Doc.v: approximate unless a scan is cheaper; 46000 of 46000 rows are in graphs");
        for (int limit : List.of(1, 10, 100)) {
            assertMostlyApproximate(graph.snapshot(), Condition.NONE, limit, queries);
        }
        assertMostlyApproximate(graph.snapshot(), new Condition("$d.n >= 12000", n -> n >= 12_000), 10, queries);
        assertMostlyApproximate(graph.snapshot(), new Condition("$d cites $_", n -> n % 3 > 0), 10, queries);
        assertRecall(new Condition("$d.n >= 32000", n -> n >= 32_000), 10, queries);
        assertRecall(new Condition("$d.n < 32000", n -> n < 32_000), 10, queries(() -> clusters.in(topics - 1)));
        assertThat(quality(graph.snapshot(), new Condition("$d.n < 200", n -> n < 200), 10, queries))
                .isEqualTo(new Quality(1, 0));
        assertThat(quality(graph.snapshot(), new Condition("$d.n < 5", n -> n < 5), 10, queries))
                .isEqualTo(new Quality(1, 0));

        assertThat(explain(EXACT)).isEqualTo("Doc.v: exact, as vector_search asks");
        assertThat(search(graph.snapshot(), EXACT + source("", 10), queries.getFirst()))
                .isEqualTo(new Answer(expected(Condition.NONE, 10, queries.getFirst()), true));

        changesAreSeenAtOnceAndOnlyByLaterCommits(queries);
        aPropertyLargerThanTheCacheIsScanned(queries.subList(0, 2));
    }

    private void changesAreSeenAtOnceAndOnlyByLaterCommits(List<float[]> queries) {
        String before = graph.snapshot().commit().id();
        Map<Integer, float[]> modelBefore = new HashMap<>(model);
        graph.branches().create(WriteOptions.DEFAULT, "early").await();

        List<Integer> closest = queries.stream()
                .flatMap(query -> expected(Condition.NONE, 15, query).stream())
                .map(Hit::n)
                .distinct()
                .toList();
        mutate("delete Doc where n in " + closest);
        closest.forEach(model::remove);
        put(100, 100 + QUERIES, n -> queries.get(n - 100));
        assertMostlyApproximate(graph.snapshot(), Condition.NONE, 10, queries);
        assertThat(search(graph.snapshot(), source("", 1), queries.get(3)).hits())
                .containsExactly(new Hit(103, 0));

        Map<Integer, float[]> modelAfter = new HashMap<>(model);
        model.clear();
        model.putAll(modelBefore);
        reopen(SMALL_OVERLAYS);
        assertMostlyApproximate(graph.snapshot(ReadTarget.branch("early")), Condition.NONE, 10, queries);
        assertMostlyApproximate(graph.snapshot(ReadTarget.commit(before)), Condition.NONE, 10, queries);
        model.clear();
        model.putAll(modelAfter);
    }

    private void aPropertyLargerThanTheCacheIsScanned(List<float[]> queries) {
        reopen(SMALL_OVERLAYS.withCacheBytes(1 << 20));

        assertThat(explain("")).isEqualTo("Doc.v: exact, since its vectors do not fit the cache");
        assertThat(quality(graph.snapshot(), Condition.NONE, 10, queries)).isEqualTo(new Quality(1, 0));
    }

    @Test
    void isUsedOnlyWhileTheSchemaAsksForIt() {
        String plain = SCHEMA.replace("@index", "");
        create(plain, SMALL_OVERLAYS);
        var clusters = new Clusters(1, 4, 1);
        put(0, ROWS, _ -> clusters.any());
        List<float[]> queries = queries(clusters::any);
        assertThat(quality(graph.snapshot(), Condition.NONE, 10, queries)).isEqualTo(new Quality(1, 0));

        graph.applySchema(WriteOptions.DEFAULT, SCHEMA, DataLoss.REFUSED);
        while (search(graph.snapshot(), source("", 10), queries.getFirst()).exhaustive()) {
            LockSupport.parkNanos(50_000_000);
        }
        assertMostlyApproximate(graph.snapshot(), Condition.NONE, 10, queries);

        graph.applySchema(WriteOptions.DEFAULT, plain, DataLoss.REFUSED);
        assertThat(explain("")).isEqualTo("Doc.v: exact, since it has no @index");
        assertThat(quality(graph.snapshot(), Condition.NONE, 10, queries)).isEqualTo(new Quality(1, 0));
    }

    @Test
    void queriesBetweenTightClustersKeepTheirRecall() {
        var clusters = new Clusters(200, 24, 0.15);
        index(clusters::any);

        assertMostlyApproximate(graph.snapshot(), Condition.NONE, 10, queries(clusters::any));
        assertRecall(Condition.NONE, 10, queries(clusters::between));
        assertRecall(Condition.NONE, 100, queries(clusters::any));
    }

    @Test
    void vectorsWithoutStructureKeepTheirRecall() {
        index(() -> gaussian(DIMENSION));

        assertRecall(Condition.NONE, 10, queries(() -> gaussian(DIMENSION)));
    }

    @Test
    void manyEqualVectorsNeitherTrapAWalkNorHideFromIt() {
        var clusters = new Clusters(20, 8, 0.7);
        List<float[]> common = Stream.generate(clusters::any).limit(10).toList();
        create(SCHEMA, SMALL_OVERLAYS);
        put(0, 2 * ROWS, _ -> random.nextBoolean() ? clusters.any() : common.get(random.nextInt(common.size())));
        buildIndexes();
        mutate("delete Doc where n < 50");
        model.keySet().removeIf(n -> n < 50);

        assertMostlyApproximate(graph.snapshot(), Condition.NONE, 10, queries(clusters::any));
        assertThat(search(graph.snapshot(), source("", 10), common.getFirst()))
                .isEqualTo(new Answer(expected(Condition.NONE, 10, common.getFirst()), false));
    }

    @Test
    void aFileOfFewVectorsAmongNullsIsScanned() {
        create(SCHEMA, TINY_OVERLAYS);
        put(0, ROWS, n -> n % 1000 == 0 ? gaussian(DIMENSION) : null);
        buildIndexes();

        assertThat(explain("")).isEqualTo("Doc.v: exact, since no file has a graph that is quicker than a scan");
        assertThat(quality(graph.snapshot(), Condition.NONE, 20, List.of(gaussian(DIMENSION))))
                .isEqualTo(new Quality(1, 0));
    }

    private void index(Supplier<float[]> vectors) {
        create(SCHEMA, SMALL_OVERLAYS);
        put(0, ROWS, _ -> vectors.get());
        buildIndexes();
    }

    private static List<float[]> queries(Supplier<float[]> vectors) {
        return Stream.generate(vectors).limit(QUERIES).toList();
    }

    private void assertRecall(Condition condition, int limit, List<float[]> queries) {
        assertThat(quality(graph.snapshot(), condition, limit, queries).recall())
                .isGreaterThanOrEqualTo(RECALL);
    }

    private void assertMostlyApproximate(Snapshot snapshot, Condition condition, int limit, List<float[]> queries) {
        Quality quality = quality(snapshot, condition, limit, queries);
        assertThat(quality.recall())
                .as("recall of %d where %s", limit, condition.clauses())
                .isGreaterThanOrEqualTo(RECALL);
        assertThat(quality.approximateAnswers())
                .as("approximate answers of %d where %s", limit, condition.clauses())
                .isGreaterThan(QUERIES / 2);
    }
}
