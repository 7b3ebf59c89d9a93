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
import omnigraph.graph.write.CommitQueue;
import omnigraph.graph.write.MutationResult;
import omnigraph.graph.write.Proposal;
import omnigraph.graph.write.Write;
import omnigraph.graph.write.WriteLimits;
import omnigraph.graph.write.WriteOptions;
import omnigraph.storage.Storage;
import omnigraph.storage.blob.BlobStore;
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

    private final Storage storage;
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

    private Graph(Storage storage, GraphOptions options) {
        this.storage = storage;
        this.log = storage.log();
        this.options = options;
        limits = options.writes();
        ObjectStore objects = storage.objects();
        DataFiles files = new DataFiles(
                storage.tables(),
                objects,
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
        // A schema that does not compile leaves no folder behind.
        CompiledSchema compiled = SchemaCompiler.compile(schemaSource);
        return create(Storage.local(root), compiled, options);
    }

    /** The same on any stores, whose log the graph then owns. */
    public static Graph create(Storage storage, CompiledSchema compiled, GraphOptions options) {
        Event.Schema schema = new Event.Schema(compiled.catalog(), compiled.identities());
        Graph graph = open(storage, options);
        try {
            CommitQueue.await(graph.queue.submit(state -> {
                if (state.sequence() > 0) {
                    throw new GraphException(
                            ErrorCode.ALREADY_EXISTS, "there is a graph at %s already".formatted(storage.location()));
                }
                return new Write.Attempt<>(
                        Proposal.of(new Event.Committed(Commit.first(), schema, List.of())), storage);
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
        return open(Storage.local(root), options);
    }

    /** The same on any stores, whose log the graph then owns. */
    public static Graph open(Storage storage, GraphOptions options) {
        try {
            return new Graph(storage, options);
        } catch (RuntimeException failure) {
            storage.log().close();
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
    public MutationResult mutate(WriteOptions options, QueryRequest request) {
        return CommitQueue.await(submit(options, request));
    }

    /** As {@link #mutate}, but never blocks, and reports every failure through the future. */
    public CompletableFuture<MutationResult> submit(WriteOptions options, QueryRequest request) {
        return mutations.submit(options, request);
    }

    /** Loads JSONL as one commit, or not at all. The caller closes the stream. */
    public LoadResult load(WriteOptions options, LoadMode mode, InputStream jsonl) {
        Load load = new Load(
                options, mode, coordinator.fresh(Blocking.ALLOWED).head(options.branch()), blobs.newPack(), limits);
        try {
            load.stage(jsonl, this.options.recordMaxBytes());
            load.prepare(coordinator.fresh(Blocking.ALLOWED).head(options.branch()));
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
    public SchemaResult applySchema(WriteOptions options, String source, DataLoss dataLoss) {
        SchemaChange change = new SchemaChange(options, source, dataLoss);
        change.attempt(coordinator.fresh(Blocking.ALLOWED));
        return CommitQueue.await(queue.submit(change));
    }

    /** Where the bytes of Blobs are uploaded and read. */
    public BlobStore blobs() {
        return blobs;
    }

    /** Points a cell at bytes that {@link #blobs()} has stored, or clears it. Never blocks. */
    public CompletableFuture<BlobReceipt> setBlob(
            WriteOptions options, BlobSelector selector, BlobValue.@Nullable Managed value, BlobCondition condition) {
        return queue.submit(new BlobWrite(options, selector, value, condition, limits));
    }

    /** Moves every overlay into Lance and saves a checkpoint. Both also happen by themselves. */
    public void fold() {
        upkeep.runAll();
    }

    /** A folder on the graph's disk for temporary files, which may not exist yet. */
    public Path scratch() {
        return storage.scratch();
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
