package omnigraph.graph;

import static java.nio.charset.StandardCharsets.UTF_8;
import static omnigraph.graph.CleanupFixture.body;
import static omnigraph.graph.CleanupFixture.docs;
import static omnigraph.graph.CleanupFixture.keeping;
import static omnigraph.graph.CleanupFixture.on;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.blob.BlobCondition;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.maintain.RepairResult;
import omnigraph.graph.merge.MergeOptions;
import omnigraph.graph.write.WriteOptions;
import omnigraph.storage.Root;
import omnigraph.storage.Storage;
import omnigraph.storage.cache.DiskCache;
import omnigraph.storage.cloud.FaultProxy;
import omnigraph.storage.cloud.FaultProxy.Fault;
import omnigraph.storage.cloud.TestStore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One graph's life on an object store, which must end as it does on local disk. */
@Timeout(300)
class CloudLifeTest extends GraphFixture {
    private static final String SCHEMA = CleanupFixture.SCHEMA + " edge Cites: Doc -> Doc { @unique(src, dst) }";
    private static final GraphOptions OPTIONS = TINY_OVERLAYS;

    /** Each write has an idempotency key, so that a step can be run again. */
    private static final List<Consumer<Graph>> LIFE = List.of(
            graph -> load(graph, once("main", "docs"), docs("d", 300, 1)),
            graph -> load(
                    graph, once("main", "edge"), "{\"edge\":\"Cites\",\"id\":\"e\",\"from\":\"d1\",\"to\":\"d2\"}"),
            graph -> graph.mutate(once("main", "update"), request("update Doc set { n: 5 } where name = \"d1\"")),
            graph -> put(graph, once("main", "kept"), "d1", 300_000),
            graph -> put(graph, once("main", "replaced"), "d2", 70_000),
            graph -> graph.branches().create(once("main", "fork"), "side").await(),
            graph -> load(graph, once("side", "more"), docs("s", 200, 2)),
            graph -> put(graph, once("side", "replacement"), "d2", 10),
            graph -> graph.mutate(once("main", "delete"), request("delete Doc where name = \"d7\"")),
            graph -> graph.branches().merge(once("main", "merge"), "side", MergeOptions.DEFAULT),
            graph -> graph.branches().delete(once("side", "drop")).await(),
            graph -> graph.maintenance().optimize(once("main", "optimize")),
            graph -> graph.maintenance().cleanup(keeping(1)),
            CloudLifeTest::assertSound);

    @TempDir
    Path cacheFolders;

    private final List<DiskCache> caches = new ArrayList<>();

    @AfterEach
    void closeCaches() throws IOException {
        for (DiskCache cache : caches) {
            cache.close();
        }
    }

    @ParameterizedTest
    @EnumSource
    void eachStepMayRunInANewProcessWithAColdCache(TestStore store) throws IOException {
        Root.Cloud place = store.freshRoot();
        Graph.create(place, SCHEMA, OPTIONS).close();
        for (Consumer<Graph> step : LIFE) {
            try (Graph cold = openCold(place)) {
                step.accept(cold);
            }
        }

        assertEndsAsOnDisk(place);
        assertThat(place.objects().list("blobs/"))
                .as("the replaced Blob is gone")
                .hasSize(2);
    }

    /** {@code -Dseed} picks other moments. */
    @ParameterizedTest
    @EnumSource
    void anOutageInAnyStepFailsItCleanlyAndTheSameHandleGoesOn(TestStore store) throws IOException {
        Random random = new Random(Long.getLong("seed", 1) + store.name().hashCode());
        Root.Cloud place = store.freshRoot();
        Graph.create(place, SCHEMA, OPTIONS).close();
        try (FaultProxy proxy = store.proxy();
                Graph flaky = openCold(store.through(proxy, place, Map.of("OMNIGRAPH_STORE_TIMEOUT_MS", "2000")))) {
            for (Consumer<Graph> step : LIFE) {
                var untilOutage = new AtomicLong(random.nextInt(1 << random.nextInt(1, 7)));
                proxy.always(
                        _ -> untilOutage.getAndDecrement() <= 0,
                        random.nextBoolean() ? new Fault.Cut(0) : new Fault.Drop());
                try {
                    step.accept(flaky);
                    proxy.restore();
                } catch (GraphException failure) {
                    assertThat(failure.code()).as("%s", failure).isIn(ErrorCode.UNAVAILABLE, ErrorCode.COMMIT_UNKNOWN);
                    proxy.restore();
                    step.accept(flaky);
                }
            }
        }

        assertEndsAsOnDisk(place);
    }

    private void assertEndsAsOnDisk(Root.Cloud place) throws IOException {
        create(SCHEMA, OPTIONS);
        LIFE.forEach(step -> step.accept(graph));
        try (Graph reopened = openCold(place)) {
            assertThat(rows(reopened.snapshot(), CleanupFixture.TOTAL)).containsExactly("499 703.0");
            assertThat(export(reopened).equals(export(graph)))
                    .as("the exports are equal")
                    .isTrue();
            assertThat(reopened.branches().list()).hasSize(1);
            assertSound(reopened);
        }
    }

    private Graph openCold(Root.Cloud place) {
        caches.add(DiskCache.open(cacheFolders.resolve("c" + caches.size()), 64 << 20));
        return Graph.open(Storage.at(place, caches.getLast()), OPTIONS);
    }

    private static void assertSound(Graph graph) {
        RepairResult found = graph.maintenance().repair(null, false);
        assertThat(found.damage()).isEmpty();
        assertThat(found.isComplete()).isTrue();
        assertThat(found.staleKeyTrees()).isZero();
    }

    private static List<String> export(Graph graph) throws IOException {
        var out = new ByteArrayOutputStream();
        graph.snapshot().export(List.of(), out);
        return out.toString(UTF_8).lines().sorted().toList();
    }

    private static WriteOptions once(String branch, String key) {
        return on(branch).withIdempotencyKey(key);
    }

    private static void load(Graph graph, WriteOptions options, String jsonl) {
        graph.load(options, LoadMode.APPEND, new ByteArrayInputStream(jsonl.getBytes(UTF_8)));
    }

    private static void put(Graph graph, WriteOptions options, String name, int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        graph.putBlob(options, body(name), new ByteArrayInputStream(bytes), null, BlobCondition.ALWAYS);
    }
}
