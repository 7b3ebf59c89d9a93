package omnigraph.graph;

import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.schema.CompiledSchema;
import omnigraph.compiler.schema.SchemaCompiler;
import omnigraph.compiler.type.BlobValue;
import omnigraph.graph.blob.BlobCondition;
import omnigraph.graph.blob.BlobReceipt;
import omnigraph.graph.blob.BlobSelector;
import omnigraph.graph.blob.BlobWrite;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.cache.DerivedCache;
import omnigraph.graph.load.Load;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.load.LoadResult;
import omnigraph.graph.schema.DataLoss;
import omnigraph.graph.schema.SchemaChange;
import omnigraph.graph.schema.SchemaResult;
import omnigraph.graph.state.Checkpoints;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.Coordinator;
import omnigraph.graph.state.Event;
import omnigraph.graph.state.History;
import omnigraph.graph.table.DataFiles;
import omnigraph.graph.upkeep.Upkeep;
import omnigraph.graph.write.Author;
import omnigraph.graph.write.CommitQueue;
import omnigraph.graph.write.MutationResult;
import omnigraph.graph.write.Proposal;
import omnigraph.graph.write.Write;
import omnigraph.graph.write.WriteLimits;
import omnigraph.storage.blob.BlobStore;
import omnigraph.storage.lance.TableStore;
import omnigraph.storage.log.CommitLog;
import omnigraph.storage.store.ObjectStore;
import org.jspecify.annotations.Nullable;

/**
 * An open graph. It is thread-safe, and other handles and processes may have the same folder open. A write that has
 * returned is durable, and every read that starts afterwards sees it.
 */
public final class Graph implements AutoCloseable {
    private static final long THREAD_STACK_BYTES = 16L << 20;
    private static final long MAX_BUFFER_BYTES = 256L << 20;

    private final Path root;
    private final GraphOptions options;
    private final WriteLimits limits;
    private final CommitLog log;
    private final BlobStore blobs;
    private final Coordinator coordinator;
    private final History history;
    private final CommitQueue queue;
    private final Upkeep upkeep;
    private final QueryCache queries = new QueryCache();
    private final Mutations mutations;

    private Graph(Path root, CommitLog log, GraphOptions options) {
        this.root = root;
        this.log = log;
        this.options = options;
        limits = options.writes();
        ObjectStore objects = ObjectStore.local(root);
        DataFiles files = new DataFiles(
                TableStore.local(root),
                new DerivedCache(options.cacheBytes()),
                Math.min(MAX_BUFFER_BYTES, Runtime.getRuntime().maxMemory() / 16));
        Checkpoints checkpoints = new Checkpoints(objects, files);
        coordinator = new Coordinator(log, checkpoints);
        history = new History(coordinator, log, checkpoints);
        blobs = new BlobStore(objects);
        queue = new CommitQueue(coordinator, options.writeQueueCapacity(), threads("commit"));
        upkeep = new Upkeep(
                coordinator, checkpoints, queue, options.overlayBytes(), options.checkpointBytes(), threads("upkeep"));
        queue.onCommit(upkeep::consider);
        mutations = new Mutations(
                coordinator, queries, queue, blobs, limits, options.writeQueueCapacity(), threads("prepare"));
    }

    /** Makes an empty graph with this {@code .pg} schema. It never overwrites one. */
    public static Graph create(Path root, String schemaSource, GraphOptions options) {
        CompiledSchema compiled = SchemaCompiler.compile(schemaSource);
        Event.Schema schema = new Event.Schema(compiled.catalog(), compiled.identities());
        Graph graph = attach(root, options);
        try {
            CommitQueue.await(graph.queue.submit(state -> {
                if (state.sequence() > 0) {
                    throw new GraphException(
                            ErrorCode.ALREADY_EXISTS, "there is a graph at %s already".formatted(root));
                }
                return new Write.Attempt<>(Proposal.of(new Event.Committed(Commit.first(), schema, List.of())), root);
            }));
            return graph;
        } catch (RuntimeException failure) {
            graph.close();
            throw failure;
        }
    }

    public static boolean exists(Path root) {
        return CommitLog.exists(root);
    }

    public static Graph open(Path root, GraphOptions options) {
        if (!exists(root)) {
            throw new GraphException(ErrorCode.NOT_FOUND, "there is no graph at " + root);
        }
        return attach(root, options);
    }

    private static Graph attach(Path root, GraphOptions options) {
        CommitLog log = CommitLog.local(root);
        try {
            return new Graph(root, log, options);
        } catch (RuntimeException failure) {
            log.close();
            throw failure;
        }
    }

    /** The head of {@code main}. */
    public Snapshot snapshot() {
        return snapshot(ReadTarget.MAIN, Blocking.ALLOWED);
    }

    /** A branch's head holds every commit that any process acknowledged before this call. */
    public Snapshot snapshot(ReadTarget target, Blocking blocking) {
        return new Snapshot(
                switch (target) {
                    case ReadTarget.BranchHead(String branch) ->
                        coordinator.fresh(blocking).head(branch);
                    case ReadTarget.AtCommit(String id) -> history.at(id, blocking);
                },
                queries,
                options);
    }

    /** Runs a mutation as one commit, or not at all. */
    public MutationResult mutate(Author author, QueryRequest request) {
        return CommitQueue.await(submit(author, request));
    }

    /** As {@link #mutate}, but never blocks, and reports every failure through the future. */
    public CompletableFuture<MutationResult> submit(Author author, QueryRequest request) {
        return mutations.submit(author, request);
    }

    /** Loads JSONL as one commit, or not at all. The caller closes the stream. */
    public LoadResult load(Author author, LoadMode mode, InputStream jsonl) {
        Load load = new Load(
                author, mode, coordinator.fresh(Blocking.ALLOWED).head(author.branch()), blobs.newPack(), limits);
        try {
            load.stage(jsonl, options.recordMaxBytes());
            load.prepare(coordinator.fresh(Blocking.ALLOWED).head(author.branch()));
        } catch (RuntimeException | Error failure) {
            load.discard();
            throw failure;
        }
        try {
            return CommitQueue.await(queue.submit(load));
        } catch (GraphException failure) {
            if (CommitQueue.changedNothing(failure)) {
                load.discard();
            }
            throw failure;
        }
    }

    /** Makes {@code source} the branch's schema, as one commit or not at all. See {@link Snapshot#planSchema}. */
    public SchemaResult applySchema(Author author, String source, DataLoss dataLoss) {
        SchemaChange change = new SchemaChange(author, source, dataLoss);
        change.attempt(coordinator.fresh(Blocking.ALLOWED));
        return CommitQueue.await(queue.submit(change));
    }

    /** Where the bytes of Blobs are uploaded and read. */
    public BlobStore blobs() {
        return blobs;
    }

    /** Points a cell at bytes that {@link #blobs()} has stored, or clears it. Never blocks. */
    public CompletableFuture<BlobReceipt> setBlob(
            Author author, BlobSelector selector, BlobValue.@Nullable Managed value, BlobCondition condition) {
        return queue.submit(new BlobWrite(author, selector, value, condition, limits));
    }

    /** Moves every overlay into Lance and saves a checkpoint. Both also happen by themselves. */
    public void fold() {
        upkeep.runAll();
    }

    /** A folder on the graph's disk for temporary files, which may not exist yet. */
    public Path scratch() {
        return root.resolve("scratch");
    }

    /** Finishes the writes that were submitted and the upkeep that is under way. */
    @Override
    public void close() {
        mutations.close();
        upkeep.close();
        queue.close();
        blobs.close();
        log.close();
    }

    private static ThreadFactory threads(String job) {
        return Thread.ofPlatform()
                .name("omnigraph-" + job + "-", 1)
                .daemon()
                .stackSize(THREAD_STACK_BYTES)
                .factory();
    }
}
