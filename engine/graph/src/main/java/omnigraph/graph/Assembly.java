package omnigraph.graph;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import omnigraph.graph.cache.DerivedCache;
import omnigraph.graph.changes.CommitWatch;
import omnigraph.graph.reclaim.Cleanup;
import omnigraph.graph.reclaim.Leases;
import omnigraph.graph.state.Checkpoints;
import omnigraph.graph.state.Coordinator;
import omnigraph.graph.state.Event;
import omnigraph.graph.table.DataFiles;
import omnigraph.graph.upkeep.IndexUpkeep;
import omnigraph.graph.upkeep.Upkeep;
import omnigraph.graph.write.CommitQueue;
import omnigraph.graph.write.WriteMode;
import omnigraph.storage.Storage;
import omnigraph.storage.blob.BlobStore;
import omnigraph.storage.log.CommitLog;
import omnigraph.storage.store.ObjectStore;

/** Builds and connects the parts of an open {@link Graph}, and closes each before those that it stands on. */
final class Assembly implements AutoCloseable {
    private static final long THREAD_STACK_BYTES = 16L << 20;
    private static final long MAX_BUFFER_BYTES = 256L << 20;

    final Storage storage;
    private final CommitLog log;
    private final DerivedCache cache;
    private final LongAdder commits = new LongAdder();
    private final LongAdder entries = new LongAdder();
    final BlobStore blobs;
    final Coordinator coordinator;
    final CommitQueue queue;
    final Leases leases;
    final Upkeep upkeep;
    final Cleanup cleanup;
    final QueryCache queries = new QueryCache();
    final LongWrites longWrites;
    /** Apart from the others, which a slow provider would hold up. */
    final LongWrites embeddingLoads;

    final CommitWatch watch;
    final DataFiles files;
    final Checkpoints checkpoints;
    final BooleanSupplier mayWrite;

    Assembly(Storage storage, GraphOptions options) {
        this.storage = storage;
        this.log = storage.log();
        ObjectStore objects = storage.objects();
        cache = new DerivedCache(options.cacheBytes());
        files = new DataFiles(
                storage.tables(),
                objects,
                cache,
                Math.min(MAX_BUFFER_BYTES, Runtime.getRuntime().maxMemory() / 16));
        checkpoints = new Checkpoints(objects, files);
        coordinator = new Coordinator(log, checkpoints, threads("probe"));
        blobs = new BlobStore(objects, this::holdOffCleanup);
        mayWrite = options.writeMode() == WriteMode.SINGLE ? log::fence : () -> !log.isFencedOut();
        // Takes the fence, if it is to be had. A handle that lacks it still reads, and tries again at each write.
        var _ = mayWrite.getAsBoolean();
        queue = new CommitQueue(
                coordinator,
                options.writeQueueCapacity(),
                options.queueTimeout(),
                threads("commit"),
                threads("prepare"));
        leases = new Leases(coordinator, objects, blobs, threads("leases"));
        cleanup = new Cleanup(storage, coordinator, checkpoints, leases, blobs);
        upkeep = new Upkeep(
                coordinator,
                checkpoints,
                queue,
                leases,
                options.overlayBytes(),
                options.checkpointBytes(),
                threads("upkeep"));
        watch = new CommitWatch(coordinator, threads("watch"));
        IndexUpkeep indexUpkeep = new IndexUpkeep(coordinator, files.builds());
        queue.onCommit(entry -> {
            entries.increment();
            commits.add(entry.events().stream()
                    .filter(Event.Committed.class::isInstance)
                    .count());
            watch.committed();
            upkeep.consider(entry);
            indexUpkeep.consider(entry.events());
        });
        longWrites = new LongWrites(options.writeQueueCapacity(), threads("sources"));
        embeddingLoads = new LongWrites(options.writeQueueCapacity(), threads("embedding-load"));
    }

    Activity activity() {
        return new Activity(
                commits.sum(),
                entries.sum(),
                coordinator.current().sequence(),
                cache.bytesHeld(),
                cache.budgetBytes(),
                cache.misses());
    }

    @Override
    public void close() {
        watch.close();
        longWrites.close();
        embeddingLoads.close();
        files.builds().close();
        upkeep.close();
        queue.close();
        leases.close();
        blobs.close();
        log.close();
    }

    private Runnable holdOffCleanup() {
        return leases.take(coordinator.current())::close;
    }

    private static ThreadFactory threads(String job) {
        return Thread.ofPlatform()
                .name("omnigraph-" + job + "-", 1)
                .daemon()
                .stackSize(THREAD_STACK_BYTES)
                .factory();
    }
}
