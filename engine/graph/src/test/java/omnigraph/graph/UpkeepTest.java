package omnigraph.graph;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.write.Submission;
import omnigraph.storage.Storage;
import omnigraph.storage.lance.TableStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class UpkeepTest extends CleanupFixture {
    /** More than a state keeps at hand. */
    private static final int BRANCHES = 40;

    private static final GraphOptions SMALL = GraphOptions.defaults().withUpkeep(4096, 4096);

    /** Each fits an overlay, and together they overfill that of any branch. */
    private static final List<QueryRequest> INSERTS = IntStream.range(0, 12)
            .mapToObj(i -> request("insert Doc { name: \"%0300d\" }".formatted(i)))
            .toList();

    @Test
    void everyBranchOfALargeGroupIsFolded() throws InterruptedException {
        create(SCHEMA);
        List<String> names = IntStream.range(0, BRANCHES).mapToObj(i -> "b" + i).toList();
        names.forEach(name -> fork("main", name));
        Storage storage = storage();
        GatedLog log = new GatedLog(storage.log());
        Graph writer = open(storage.withLog(log), SMALL);
        var first = writer.submit(on("main"), request("insert Doc { name: \"a\" }"));
        log.arrived.acquireUninterruptibly();
        var group = names.stream()
                .flatMap(name -> INSERTS.stream().map(insert -> writer.submit(on(name), insert)))
                .toList();

        log.open();
        first.await();
        group.forEach(Submission::await);

        for (String name : names) {
            while (graph.snapshot(ReadTarget.branch(name)).head().overlayBytes() > 2 * SMALL.overlayBytes()) {
                Thread.sleep(10);
            }
            assertThat(rows(graph.snapshot(ReadTarget.branch(name)), NAMES)).hasSameSizeAs(INSERTS);
        }
    }

    @Test
    void aFoldThatHangsAndThenFailsHoldsUpNoWriteAndNoCheckpoint() {
        create(SCHEMA);
        var folding = new CompletableFuture<Void>();
        var failing = new CompletableFuture<Void>();
        Storage storage = storage();
        TableStore tables = Watched.before(TableStore.class, storage.tables(), (_, _) -> {
            folding.complete(null);
            failing.orTimeout(30, TimeUnit.SECONDS).join();
            throw new GraphException(ErrorCode.STORAGE_FAILED, "no table can be written");
        });
        graph = open(
                new Storage(storage.location(), storage.log(), storage.objects(), tables, storage.scratch()), SMALL);
        INSERTS.forEach(insert -> graph.mutate(on("main"), insert));
        folding.join();

        try {
            IntStream.range(0, 10).forEach(i -> insert("main", "n" + i));
        } finally {
            failing.complete(null);
        }

        reopen(GraphOptions.defaults());
        assertThat(filesIn("checkpoints/roots")).isNotEmpty();
        assertThat(rows(NAMES)).hasSize(22);
    }
}
