package omnigraph.dataplane;

import static omnigraph.dataplane.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.compiler.schema.SchemaCompiler;
import omnigraph.dataplane.Client.Reply;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.storage.Root;
import omnigraph.storage.Storage;
import omnigraph.storage.cache.DiskCache;
import omnigraph.storage.cloud.FaultProxy;
import omnigraph.storage.cloud.FaultProxy.Fault;
import omnigraph.storage.cloud.TestStore;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Downloads of a Blob on S3 that is larger than the cache, from a server with one worker. */
class CloudBlobTest extends BlobFixture {
    private static final int MIB = 1 << 20;
    private static final int CACHE_BYTES = 18 * MIB;

    private final String large = noise(24 * MIB);
    private FaultProxy proxy;
    private DiskCache cache;
    private Storage storage;
    private Server narrow;
    private String path;

    @Override
    Graph create(Path folder, String schema) {
        proxy = TestStore.S3.proxy();
        cache = DiskCache.open(folder, CACHE_BYTES);
        Root.Cloud root = TestStore.S3.through(proxy, TestStore.S3.freshRoot());
        storage = Storage.at(root, cache);
        return Graph.create(storage, SchemaCompiler.compile(schema), GraphOptions.defaults());
    }

    @BeforeEach
    void startCold() throws IOException {
        proxy.restore();
        if (path == null) {
            path = video(filmOf(large));
        }
        storage.objects().forgetAll();
        narrow = serverWith(Limits.defaults().with(Limit.IO_THREADS, 1));
    }

    @AfterAll
    @Override
    void stop() throws IOException {
        super.stop();
        cache.close();
        proxy.close();
    }

    @Test
    void rangesAndTheWholeAreExactWhetherColdOrCached() throws IOException {
        Client client = as("reader", narrow);
        var random = new Random(2);
        for (int i = 0; i < 60; i++) {
            int length = (1 << random.nextInt(1, 22)) + random.nextInt(-1, 2);
            assertRange(client, random.nextInt(large.length() - length), length);
        }

        assertThat(client.get(path).ok().body().equals(large)).isTrue();
        assertThat(cache.usage().bytes()).isLessThanOrEqualTo(CACHE_BYTES);
        assertThat(client.get(video(filmOf(""))).ok().body()).isEmpty();
    }

    @Test
    void downloadsThatWaitForTheStoreHoldUpNeitherWorkersNorCachedRanges() throws Exception {
        Client client = as("reader", narrow);
        assertRange(client, 0, MIB);
        var answer = new CompletableFuture<Void>();
        closing((AutoCloseable) () -> answer.complete(null));
        proxy.always(CloudBlobTest::isOfBlob, new Fault.After(answer::join));
        List<Client> waiting = new ArrayList<>();
        for (int i = 0; i < 50; i++) {
            waiting.add(as("reader", narrow).sendHead("GET", path, range(2 * MIB + i * 300_000, 100)));
        }
        await(() -> narrow.engine().admission().downloads().inFlight() == waiting.size());

        CompletableFuture.runAsync(() -> {}, narrow.engine().io().shareOf("reader"))
                .join();
        assertRange(client, 5, 500_000);

        waiting.removeLast().close();
        answer.complete(null);
        for (int i = 0; i < waiting.size(); i++) {
            assertThat(waiting.get(i).reply().body()).isEqualTo(part(2 * MIB + i * 300_000, 100));
        }
        awaitRelease(narrow);
    }

    @Test
    void aStoreThatFailsInMidBodyBreaksTheConnectionAndBeforeItIsAnError() throws IOException {
        proxy.always(
                request -> isOfBlob(request) && !request.header("range").startsWith("bytes=0-"),
                new Fault.Reply(503, "SlowDown", false));
        Client client = as("reader", narrow);

        Reply head = client.sendHead("GET", path).head().ok();
        assertThatIOException().isThrownBy(() -> client.body(head));
        Reply refusal = as("reader", narrow).get(path, "Range: bytes=-10");
        assertThat(refusal.status()).isEqualTo(503);
        assertThat(refusal.headers()).doesNotContainKeys("Content-Range", "ETag");

        proxy.restore();
        assertRange(as("reader", narrow), large.length() - MIB, MIB);
    }

    @Test
    void anUploadIsServedWithoutAskingTheStoreForIt() throws IOException {
        String text = noise(MIB + 1);
        String uploaded = video(filmOf(text));
        proxy.always(CloudBlobTest::isOfBlob, new Fault.Reply(403, "AccessDenied", false));

        assertThat(as("reader", narrow).get(uploaded).ok().body().equals(text)).isTrue();
    }

    private static boolean isOfBlob(FaultProxy.Request request) {
        return request.target().contains("/blobs/");
    }

    private void assertRange(Client client, int start, int length) throws IOException {
        assertThat(client.get(path, range(start, length)).body().equals(part(start, length)))
                .as("%d bytes at %d", length, start)
                .isTrue();
    }

    private String part(int start, int length) {
        return large.substring(start, start + length);
    }

    private static String range(int start, int length) {
        return "Range: bytes=" + start + "-" + (start + length - 1);
    }
}
