package omnigraph.graph;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Scanner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import omnigraph.graph.export.Export;
import omnigraph.graph.reclaim.CleanupResult;
import omnigraph.storage.log.CommitLog;
import omnigraph.storage.store.ObjectStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class CleanupProcessTest extends CleanupFixture {
    private static final String OLD = "old ".repeat(250_000);
    private static final String HALF = "new ".repeat(25_000);

    @Test
    void aReadADownloadAndASlowUploadInAnotherProcessFinishAndThenTheirSpaceIsFreed() throws Exception {
        create(SCHEMA);
        overwrite(20_000, 1);
        put("d0", OLD);
        try (Jvm other = Jvm.start(Busy.class, root)) {
            other.await("under way");
            overwrite(10, 2);
            long tables = bytesIn("tables/");
            CountDownLatch looks = new CountDownLatch(3);
            // The grace period lasts until the other process has said that it is at work, however slow this machine is.
            ObjectStore objects = Watched.before(ObjectStore.class, ObjectStore.local(root), (method, _) -> {
                if (method.equals("list") && Thread.currentThread().getName().equals("cleaner")) {
                    while (looks.getCount() == 3 && filesIn("leases").isEmpty()) {
                        LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
                    }
                    looks.countDown();
                }
            });
            Graph cleaner = open(storage(objects), GraphOptions.defaults());
            var cleanup = CompletableFuture.supplyAsync(
                    () -> cleaner.maintenance().cleanup(keeping(1)),
                    Thread.ofPlatform().daemon().name("cleaner")::start);
            looks.await();
            assertThat(bytesIn("tables/")).isEqualTo(tables);

            other.sendLine();
            other.await("read and uploaded");
            CleanupResult result = cleanup.join();
            assertThat(result.outcome()).isEqualTo(CleanupResult.Outcome.COMPLETED);
            assertThat(bytesIn("tables/")).isLessThan(tables / 4);
            assertThat(bytesIn("blobs/")).isLessThan(3L * HALF.length());
            assertThat(filesIn("leases")).isEmpty();

            other.sendLine();
            other.awaitSuccess();
        }
        assertThat(text(graph.snapshot(), "d1")).isEqualTo(HALF + HALF);
    }

    @Test
    void theLogKnowsWhetherAnyoneElseNeedsAGracePeriod() throws Exception {
        create(SCHEMA);
        overwrite(10, 1);
        put("d0", OLD);
        try (CommitLog log = CommitLog.local(root)) {
            assertThat(log.isOpenElsewhere()).isTrue();
            closeHandles();
            assertThat(log.isOpenElsewhere()).isFalse();
            try (Jvm other = Jvm.start(Busy.class, root)) {
                other.await("under way");
                assertThat(log.isOpenElsewhere()).isTrue();
            }
            assertThat(log.isOpenElsewhere()).isFalse();
        }
    }

    static final class Busy {
        private Busy() {}

        public static void main(String[] arguments) throws IOException {
            Scanner input = new Scanner(System.in, UTF_8);
            try (Graph graph = Graph.open(Path.of(arguments[0]), GraphOptions.defaults());
                    InputStream download = graph.snapshot().openBlob(body("d0")).orElseThrow().stream()) {
                String start = new String(download.readNBytes(100), UTF_8);
                Snapshot snapshot = graph.snapshot();
                try (Export export = snapshot.export(List.of())) {
                    put(graph, "d1", pausing(HALF, () -> sayAndWait("under way", input), HALF));
                    assertThat(rows(snapshot, TOTAL)).containsExactly("20000 20000.0");
                    var exported = new ByteArrayOutputStream();
                    while (!export.isDone()) {
                        exported.write(export.next());
                    }
                    assertThat(exported.toString(UTF_8).lines()).hasSize(20_000);
                }
                sayAndWait("read and uploaded", input);
                assertThat(start + new String(download.readAllBytes(), UTF_8)).isEqualTo(OLD);
            }
        }

        private static void sayAndWait(String line, Scanner input) {
            System.out.println(line);
            input.nextLine();
        }
    }
}
