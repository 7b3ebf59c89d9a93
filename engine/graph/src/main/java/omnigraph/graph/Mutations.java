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
import omnigraph.graph.write.Author;
import omnigraph.graph.write.CommitQueue;
import omnigraph.graph.write.MutationResult;
import omnigraph.graph.write.PreparedMutation;
import omnigraph.graph.write.Write;
import omnigraph.graph.write.WriteLimits;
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

    CompletableFuture<MutationResult> submit(Author author, QueryRequest request) {
        long now = System.currentTimeMillis();
        try {
            return enqueue(author, request, now, Blocking.FORBIDDEN);
        } catch (WouldBlockException _) {
            return CompletableFuture.completedFuture(request)
                    .thenComposeAsync(_ -> enqueue(author, request, now, Blocking.ALLOWED), preparers);
        } catch (GraphException refusal) {
            return CompletableFuture.failedFuture(refusal);
        }
    }

    @Override
    public void close() {
        preparers.close();
    }

    private CompletableFuture<MutationResult> enqueue(
            Author author, QueryRequest request, long now, Blocking blocking) {
        Catalog catalog = coordinator.fresh(blocking).head(author.branch()).catalog();
        Write<MutationResult> bound = bind(author, request, now, catalog, blocking);
        return queue.submit(state -> {
            Catalog current = state.head(author.branch()).catalog();
            return (current.equals(catalog) ? bound : bind(author, request, now, current, Blocking.ALLOWED))
                    .attempt(state);
        });
    }

    private Write<MutationResult> bind(
            Author author, QueryRequest request, long now, Catalog catalog, Blocking blocking) {
        CompiledRequest compiled = queries.compile(catalog, request, blocking);
        PreparedMutation mutation = compiled.mutation();
        long maxBytes = compiled.settings(request).limit(Setting.WRITE_MAX_BYTES, limits.writeMaxBytes());
        if (mutation.setsBlobs()) {
            blocking.check();
        }
        BlobPack pack = blobs.newPack();
        try {
            Write<MutationResult> write = mutation.bind(
                    author, request.params(), now, pack, new WriteLimits(limits.overlayBytes(), maxBytes));
            pack.finish();
            return write;
        } finally {
            pack.abort();
        }
    }
}
