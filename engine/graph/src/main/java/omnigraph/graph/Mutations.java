package omnigraph.graph;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.ir.Setting;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.cache.WouldBlockException;
import omnigraph.graph.state.Coordinator;
import omnigraph.graph.write.CommitQueue;
import omnigraph.graph.write.MutationResult;
import omnigraph.graph.write.PreparedMutation;
import omnigraph.graph.write.Write;
import omnigraph.graph.write.WriteLimits;
import omnigraph.graph.write.WriteOptions;
import omnigraph.storage.blob.BlobPack;
import omnigraph.storage.blob.BlobStore;

/** Gets mutations to the commit queue, compiled and with their Blobs stored, so that its one thread does neither. */
final class Mutations implements AutoCloseable {
    private final Coordinator coordinator;
    private final QueryCache queries;
    private final CommitQueue queue;
    private final BlobStore blobs;
    private final WriteLimits limits;
    private final ExecutorService preparers;

    Mutations(
            Coordinator coordinator,
            QueryCache queries,
            CommitQueue queue,
            BlobStore blobs,
            WriteLimits limits,
            int capacity,
            ThreadFactory threads) {
        this.coordinator = coordinator;
        this.queries = queries;
        this.queue = queue;
        this.blobs = blobs;
        this.limits = limits;
        int size = 2 * Runtime.getRuntime().availableProcessors();
        this.preparers = new ThreadPoolExecutor(
                size, size, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(capacity), threads, (_, pool) -> {
                    throw CommitQueue.refusal(pool.isShutdown(), capacity);
                });
    }

    CompletableFuture<MutationResult> submit(WriteOptions options, QueryRequest request) {
        long now = System.currentTimeMillis();
        try {
            return enqueue(options, request, now, Blocking.FORBIDDEN);
        } catch (WouldBlockException _) {
            return CompletableFuture.completedFuture(request)
                    .thenComposeAsync(_ -> enqueue(options, request, now, Blocking.ALLOWED), preparers);
        } catch (GraphException refusal) {
            return CompletableFuture.failedFuture(refusal);
        }
    }

    @Override
    public void close() {
        preparers.close();
    }

    private CompletableFuture<MutationResult> enqueue(
            WriteOptions options, QueryRequest request, long now, Blocking blocking) {
        Catalog catalog = coordinator.fresh(blocking).head(options.branch()).catalog();
        BlobPack pack = blobs.newPack();
        Write<MutationResult> bound = bind(options, request, now, catalog, pack, blocking);
        return queue.submit(state -> {
                    Catalog current = state.head(options.branch()).catalog();
                    return current.equals(catalog)
                            ? bound.attempt(state)
                            : bind(options, request, now, current, blobs.newPack(), Blocking.ALLOWED)
                                    .attempt(state);
                })
                .whenComplete((result, failure) -> {
                    if (failure == null ? result.commit() == null : CommitQueue.changedNothing(failure)) {
                        pack.discard();
                    }
                });
    }

    private Write<MutationResult> bind(
            WriteOptions options, QueryRequest request, long now, Catalog catalog, BlobPack pack, Blocking blocking) {
        CompiledRequest compiled = queries.compile(catalog, request, blocking);
        PreparedMutation mutation = compiled.mutation();
        long maxBytes = compiled.settings(request).limit(Setting.WRITE_MAX_BYTES, limits.writeMaxBytes());
        if (mutation.setsBlobs()) {
            blocking.check();
        }
        try {
            Write<MutationResult> write =
                    mutation.bind(options, request.params(), now, pack, limits.withWriteMaxBytes(maxBytes));
            pack.finish();
            return write;
        } finally {
            pack.abort();
        }
    }
}
