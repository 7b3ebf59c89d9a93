package omnigraph.graph;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import omnigraph.storage.Root;
import omnigraph.storage.Storage;
import omnigraph.storage.cache.DiskCache;
import omnigraph.storage.cloud.FaultProxy;
import omnigraph.storage.cloud.TestStore;
import omnigraph.storage.cloud.Traffic;

/** A handle on a graph in S3 with connections and a disk cache of its own, whose requests are counted. */
final class Replica implements AutoCloseable {
    final FaultProxy proxy = TestStore.S3.proxy();
    final Graph graph;

    /** What it took to open the graph. */
    final List<Traffic.Request> opening;

    private final DiskCache cache;
    private final Queue<Traffic.Request> requests = new ConcurrentLinkedQueue<>();

    Replica(Root.Cloud shared, Path cacheFolder, GraphOptions options) {
        cache = DiskCache.open(cacheFolder, 64 << 20);
        Root.Cloud own = TestStore.S3.through(proxy, shared);
        own.bucket().traffic().listen(request -> {
            // That one is read by a timer, whatever the handle does.
            if (!request.key().endsWith("__manifest/life")) {
                requests.add(request);
            }
        });
        graph = Graph.open(Storage.at(own, cache), options);
        opening = List.copyOf(requests);
    }

    List<Traffic.Request> requestsOf(Runnable work) {
        requests.clear();
        work.run();
        return List.copyOf(requests);
    }

    List<Traffic.Request> requests() {
        return List.copyOf(requests);
    }

    @Override
    public void close() throws IOException {
        proxy.restore();
        graph.close();
        proxy.close();
        cache.close();
    }
}
