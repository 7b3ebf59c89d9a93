package omnigraph.graph;

import static omnigraph.storage.Faults.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.schema.SchemaCompiler;
import omnigraph.graph.blob.BlobContent;
import omnigraph.graph.disk.Disk;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.reclaim.CleanupResult.Outcome;
import omnigraph.graph.write.WriteOptions;
import omnigraph.storage.Root;
import omnigraph.storage.Storage;
import omnigraph.storage.cache.DiskCache;
import omnigraph.storage.cloud.TestStore;
import omnigraph.storage.store.ObjectStore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whole graphs on an object store, each handle with a cache of its own. */
@Timeout(120)
class CloudCacheTest extends CleanupFixture {
    private static final long AMPLE = 64 << 20;

    private final List<DiskCache> caches = new ArrayList<>();
    private Root.Cloud cloud;

    @AfterEach
    void closeCaches() throws IOException {
        closeHandles();
        for (DiskCache cache : caches) {
            cache.close();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aGraphIsUsedAndCleanedThroughACacheSmallerThanItsFiles(TestStore store) {
        cloud = store.freshRoot();
        fill(1, "old");
        graph = replica(10_000);

        String text = "new".repeat(100_000);
        put("d2", text);
        mutate("delete Doc where name = \"d3\"");
        graph.maintenance().optimize(WriteOptions.DEFAULT);
        assertThat(cleanup(1).outcome()).isEqualTo(Outcome.COMPLETED);

        graph = replica(10_000);
        assertThat(rows(TOTAL)).containsExactly("4998 4998.0");
        assertThat(text(graph.snapshot(), "d2")).isEqualTo(text);
        assertThat(cloud.objects().list("blobs/")).hasSize(1);
        assertThat(cloud.objects().list("tables/"))
                .filteredOn(key -> key.endsWith(".lance"))
                .hasSize(1);
        assertThat(graph.maintenance().repair(null, false).damage()).isEmpty();
    }

    @Test
    void aRestartFetchesNothingAgainButARecreatedGraphIsFetchedAnew() throws IOException {
        cloud = TestStore.S3.freshRoot();
        fill(1, "old");
        assertThat(fetchesToRead("4999 4999.0", "old")).hasSizeBetween(4, 8).doesNotHaveDuplicates();
        assertThat(fetchesToRead("4999 4999.0", "old")).isEmpty();

        cloud.objects().sweep(cloud.objects().inventory(""));
        fill(2, "new");

        assertThat(fetchesToRead("4999 9998.0", "new")).isNotEmpty();
    }

    @Test
    void repairChecksTheStoreAndNotTheCache() {
        cloud = TestStore.S3.freshRoot();
        fill(1, "old");
        graph = replica(AMPLE);
        assertThat(graph.maintenance().repair(null, false).damage()).isEmpty();
        List<String> keys = cloud.objects().list("").stream()
                .filter(key -> key.matches("blobs/.*|.*\\.lance|.*\\.bin"))
                .toList();

        keys.stream().filter(key -> key.startsWith("blobs/")).forEach(this::flipLastByte);
        assertThat(graph.maintenance().repair(null, false).damage())
                .singleElement()
                .asString()
                .contains("blobs/");

        keys.forEach(this::flipLastByte);
        assertThat(String.join("\n", graph.maintenance().repair(null, false).damage()))
                .contains(".bin");
        assertFails(ErrorCode.CORRUPT, () -> rows(TOTAL));

        keys.stream().filter(key -> !key.startsWith("blobs/")).forEach(this::flipLastByte);
        assertThat(rows(TOTAL)).as("once restored").containsExactly("4999 4999.0");
        assertThat(graph.maintenance().repair(null, false).damage()).isEmpty();
    }

    @Test
    void anOpenStreamHoldsOffACleanup() throws IOException {
        cloud = TestStore.S3.freshRoot();
        fill(1, "old");
        graph = replica(AMPLE);

        try (InputStream content = graph.snapshot().openBlob(body("d2")).orElseThrow().stream()) {
            put("d2", "new");
            assertThat(cleanupWithoutWaiting()).isEqualTo(Outcome.DEFERRED);
            assertThat(content).hasContent("old");
        }

        assertThat(cleanupWithoutWaiting()).isEqualTo(Outcome.COMPLETED);
    }

    @Test
    void aFullDiskStopsOnlyReadsThatNeedADataFileAndOnlyWhileItLasts() {
        cloud = TestStore.S3.freshRoot();
        fill(1, "old");
        Disk disk = new Disk(root);
        caches.add(DiskCache.open(disk.mount().top(), AMPLE));
        graph = open(
                Storage.at(cloud, caches.getLast()), GraphOptions.defaults().withCacheBytes(0));
        BlobContent content = graph.snapshot().openBlob(body("d2")).orElseThrow();
        caches.getLast().over(cloud.objects(), cloud.toString()).forgetAll();

        disk.setFull(true);
        assertThat(content.stream()).hasContent("old");
        assertFails(ErrorCode.STORAGE_FULL, () -> rows(TOTAL));

        disk.setFull(false);
        assertThat(rows(TOTAL)).containsExactly("4999 4999.0");
    }

    /** A large file with a deleted row, a key tree, a Blob and a checkpoint. */
    private void fill(int n, String blob) {
        try (DiskCache cache = DiskCache.open(root.resolve("writer"), AMPLE);
                Graph writer = Graph.create(Storage.at(cloud, cache), SchemaCompiler.compile(SCHEMA), TINY_OVERLAYS)) {
            graph = writer;
            load(LoadMode.OVERWRITE, docs("d", 5000, n));
            mutate("delete Doc where name = \"d1\"");
            put("d2", blob);
            graph.fold();
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private Graph replica(long cacheBytes) {
        caches.add(DiskCache.open(root.resolve("replicas"), cacheBytes));
        return open(Storage.at(cloud, caches.getLast()), GraphOptions.defaults());
    }

    /** The keys that a new process asks for, but for those of the log and the checkpoint's root. */
    private List<String> fetchesToRead(String total, String blob) throws IOException {
        Queue<String> keys = new ConcurrentLinkedQueue<>();
        try (var _ = cloud.bucket().traffic().listen(request -> keys.add(request.key()))) {
            graph = replica(AMPLE);
            assertThat(text(graph.snapshot(), "d2")).isEqualTo(blob);
            assertThat(rows(TOTAL)).containsExactly(total);
        }
        closeHandles();
        caches.removeLast().close();
        return keys.stream()
                .filter(key -> key.startsWith(cloud.folder()) && !key.matches(".*/(__manifest|roots)/.*"))
                .toList();
    }

    private void flipLastByte(String key) {
        ObjectStore objects = cloud.objects();
        byte[] bytes = objects.get(key);
        bytes[bytes.length - 1] ^= 1;
        objects.replace(key, bytes);
    }
}
