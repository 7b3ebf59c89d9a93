package omnigraph.graph;

import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.schema.CompiledSchema;
import omnigraph.compiler.schema.SchemaCompiler;
import omnigraph.compiler.type.BlobValue;
import omnigraph.graph.blob.BlobCondition;
import omnigraph.graph.blob.BlobReceipt;
import omnigraph.graph.blob.BlobSelector;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.cache.DerivedCache;
import omnigraph.graph.changes.Changes;
import omnigraph.graph.changes.CommitWatch;
import omnigraph.graph.load.LoadFormat;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.load.LoadResult;
import omnigraph.graph.reclaim.Cleanup;
import omnigraph.graph.reclaim.HeldHead;
import omnigraph.graph.reclaim.Lease;
import omnigraph.graph.reclaim.Leases;
import omnigraph.graph.schema.DataLoss;
import omnigraph.graph.schema.SchemaChange;
import omnigraph.graph.schema.SchemaResult;
import omnigraph.graph.state.Checkpoints;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.Coordinator;
import omnigraph.graph.state.Event;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.table.DataFiles;
import omnigraph.graph.upkeep.Upkeep;
import omnigraph.graph.write.CommitQueue;
import omnigraph.graph.write.Guard;
import omnigraph.graph.write.MutationResult;
import omnigraph.graph.write.Proposal;
import omnigraph.graph.write.Submission;
import omnigraph.graph.write.TransactionResult;
import omnigraph.graph.write.Write;
import omnigraph.graph.write.WriteMode;
import omnigraph.graph.write.WriteOptions;
import omnigraph.policy.Action;
import omnigraph.policy.Gate;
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
    private final CommitLog log;
    private final BlobStore blobs;
    private final Coordinator coordinator;
    private final CommitQueue queue;
    private final Leases leases;
    private final Upkeep upkeep;
    private final Cleanup cleanup;
    private final QueryCache queries = new QueryCache();
    private final Writes writes;
    private final Mutations mutations;
    private final Loads loads;
    private final CsvStatements csvStatements;
    private final LongWrites longWrites;
    private final BlobWrites blobWrites;
    private final CommitWatch watch;
    private final Changes changes;
    private final Merges merges;

    private Graph(Storage storage, GraphOptions options) {
        options.allowedBases().checkApartFrom(storage.location());
        this.storage = storage;
        this.log = storage.log();
        this.options = options;
        ObjectStore objects = storage.objects();
        DataFiles files = new DataFiles(
                storage.tables(),
                objects,
                new DerivedCache(options.cacheBytes()),
                Math.min(MAX_BUFFER_BYTES, Runtime.getRuntime().maxMemory() / 16));
        Checkpoints checkpoints = new Checkpoints(objects, files);
        coordinator = new Coordinator(log, checkpoints);
        blobs = new BlobStore(objects);
        BooleanSupplier mayWrite = options.writeMode() == WriteMode.SINGLE ? log::fence : () -> !log.isFencedOut();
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
        changes = new Changes(new Changes.Sources(coordinator, leases, watch, blobs, storage.scratch()));
        queue.onCommit((state, events) -> {
            watch.committed();
            upkeep.consider(state, events);
        });
        writes = new Writes(
                options.gate(),
                new Guard(coordinator, checkpoints.receipts(), options.keyRetention(), mayWrite, options.release()),
                coordinator,
                queue,
                leases);
        longWrites = new LongWrites(options.writeQueueCapacity(), threads("sources"));
        mutations = new Mutations(writes, queries, blobs, longWrites, options);
        loads = new Loads(writes, blobs, options);
        merges = new Merges(writes, files, options.writes());
        csvStatements = new CsvStatements(writes, loads, queries, options);
        blobWrites = new BlobWrites(writes, blobs, options.writes());
    }

    /** Makes an empty graph with this {@code .pg} schema. It never overwrites one. */
    public static Graph create(Path root, String schemaSource, GraphOptions options) {
        // A schema that does not compile leaves no folder behind.
        CompiledSchema compiled = SchemaCompiler.compile(schemaSource);
        return create(Storage.local(root), compiled, options);
    }

    /** The same on any stores, whose log the graph then owns. */
    public static Graph create(Storage storage, CompiledSchema compiled, GraphOptions options) {
        Event.Schema schema = Event.Schema.of(compiled);
        Graph graph = open(storage, options);
        try {
            graph.queue
                    .submit(state -> {
                        if (state.sequence() > 0) {
                            throw new GraphException(
                                    ErrorCode.ALREADY_EXISTS,
                                    "there is a graph at %s already".formatted(storage.location()));
                        }
                        return new Write.Attempt<>(
                                Proposal.of(new Event.Committed(Commit.first(), schema, List.of())), storage);
                    })
                    .await();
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

    public Snapshot snapshot(ReadTarget target) {
        return snapshot(target, Blocking.ALLOWED);
    }

    /** A branch's head holds every commit that any process acknowledged before this call. */
    public Snapshot snapshot(ReadTarget target, Blocking blocking) {
        HeldHead held = switch (target) {
            case ReadTarget.BranchHead(String branch) -> {
                GraphState state = coordinator.fresh(blocking);
                state.checkRelease(options.release(), blocking);
                yield new HeldHead(state.head(branch, blocking), state, coordinator, leases);
            }
            case ReadTarget.AtCommit(String id) -> {
                GraphState earlier = coordinator.current();
                earlier.checkRelease(options.release(), blocking);
                yield new HeldHead(coordinator.headAt(id, blocking), earlier, coordinator, leases);
            }
        };
        return new Snapshot(held, queries, blobs, storage.scratch(), options);
    }

    public Branches branches() {
        return new Branches(writes, merges);
    }

    public Commits commits() {
        return new Commits(writes, merges);
    }

    /** For a server with a gate of its own. Only a merge can tell all that it needs, so it asks that gate too. */
    public Merges mergesBehind(Gate door) {
        return merges.behind(door);
    }

    public Maintenance maintenance() {
        return new Maintenance(writes, cleanup, blobs);
    }

    /** For a cluster, which authorizes its deployments itself. */
    public Releases releases() {
        return new Releases(writes);
    }

    public Changes changes() {
        return changes;
    }

    /** Runs a mutation or a {@code load csv} as one commit, or not at all. */
    public MutationResult mutate(WriteOptions options, QueryRequest request) {
        return request.loadsCsv()
                ? csvStatements.run(options, request)
                : mutations.submit(options, request).await();
    }

    /** As {@link #mutate}, but never blocks, and reports every failure through its result. */
    public Submission<MutationResult> submit(WriteOptions options, QueryRequest request) {
        return request.loadsCsv()
                ? longWrites.submit(() -> csvStatements.run(options, request))
                : mutations.submit(options, request);
    }

    /** The same for several mutations, each of which sees those before it, as one commit. */
    public Submission<TransactionResult> submit(WriteOptions options, List<QueryRequest> requests) {
        return mutations.submit(options, requests, null, Function.identity());
    }

    /** What these mutations would do now, as one commit. Publishes nothing, and uses up no idempotency key. */
    public TransactionResult validate(WriteOptions options, List<QueryRequest> requests) {
        return mutations.validate(options, requests, null);
    }

    /** Notes the branch's head, and takes no lock. */
    public Transaction begin(WriteOptions options) {
        writes.authorize(options, Action.CHANGE, Blocking.ALLOWED);
        return new Transaction(mutations, options, snapshot(ReadTarget.branch(options.branch())));
    }

    /** Loads JSONL as one commit, or not at all. The caller closes the stream. */
    public LoadResult load(WriteOptions options, LoadMode mode, InputStream jsonl) {
        return load(options, mode, LoadFormat.JSONL, jsonl);
    }

    /** Loads JSONL or CSV as one commit, or not at all. The caller closes the stream. */
    public LoadResult load(WriteOptions options, LoadMode mode, LoadFormat format, InputStream source) {
        return loads.run(options, mode, format, source);
    }

    /** Makes {@code source} the branch's schema, as one commit or not at all. See {@link Snapshot#planSchema}. */
    public SchemaResult applySchema(WriteOptions options, String source, DataLoss dataLoss) {
        SchemaChange change = new SchemaChange(options, source, dataLoss);
        return writes.run(options, Action.SCHEMA_APPLY, change, commit -> {
            Write<SchemaResult> outsideDeployments = state -> {
                state.checkSchemaMayChange(options.branch());
                return change.attempt(state);
            };
            outsideDeployments.attempt(coordinator.fresh(Blocking.ALLOWED));
            return commit.apply(outsideDeployments);
        });
    }

    /** Streams bytes of any length into a cell of an entity that exists. The caller closes the stream. */
    public BlobReceipt putBlob(
            WriteOptions options,
            BlobSelector cell,
            InputStream content,
            @Nullable String mediaType,
            BlobCondition condition) {
        return blobWrites.put(options, cell, content, mediaType, condition);
    }

    public BlobReceipt clearBlob(WriteOptions options, BlobSelector cell, BlobCondition condition) {
        return setBlob(options, cell, null, condition, Lease.NONE, () -> {}).await();
    }

    /** For a server, before it receives a load: fails if the policy, the branch, the options or the format are sure to refuse it. */
    public void checkWritable(WriteOptions options, LoadFormat format) {
        writes.checkAhead(options, head -> format.checkAgainst(head.catalog()));
    }

    /** The same before it receives a Blob. */
    public void checkWritable(
            WriteOptions options, BlobSelector cell, @Nullable String mediaType, BlobCondition condition) {
        blobWrites.checkAhead(options, cell, mediaType, condition);
    }

    /** For a server, which uploads and reads the bytes of Blobs piece by piece. */
    public BlobStore blobs() {
        return blobs;
    }

    /**
     * Points a cell at bytes that {@link #blobs()} has stored, or clears it. Never blocks.
     *
     * @param lease one that was taken before the first byte was stored
     * @param discard run, on any thread, if the write's turn shows that the bytes are not needed
     */
    public Submission<BlobReceipt> setBlob(
            WriteOptions options,
            BlobSelector cell,
            BlobValue.@Nullable Managed value,
            BlobCondition condition,
            Lease lease,
            Runnable discard) {
        return blobWrites.set(options, cell, value, condition, lease, discard);
    }

    /** Moves every overlay into Lance and saves a checkpoint. Both also happen by themselves. */
    public void fold() {
        upkeep.runAll();
    }

    /**
     * Keeps every cleanup from deleting what is read or staged from now on, until it is closed. Never blocks, so a writer
     * calls {@link #checkWritable} first, by which this handle learns of the cleanups that are over.
     */
    public Lease lease() {
        return leases.take(coordinator.current());
    }

    public GraphOptions options() {
        return options;
    }

    /** A folder on the graph's disk for temporary files, which may not exist yet. */
    public Path scratch() {
        return storage.scratch();
    }

    /** Finishes the writes that were submitted and the upkeep that is under way. */
    @Override
    public void close() {
        watch.close();
        longWrites.close();
        upkeep.close();
        queue.close();
        leases.close();
        blobs.close();
        log.close();
    }

    GraphState state() {
        return coordinator.current();
    }

    private static ThreadFactory threads(String job) {
        return Thread.ofPlatform()
                .name("omnigraph-" + job + "-", 1)
                .daemon()
                .stackSize(THREAD_STACK_BYTES)
                .factory();
    }
}
