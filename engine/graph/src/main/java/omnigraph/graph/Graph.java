package omnigraph.graph;

import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.schema.CompiledSchema;
import omnigraph.compiler.schema.SchemaCompiler;
import omnigraph.graph.blob.BlobCondition;
import omnigraph.graph.blob.BlobReceipt;
import omnigraph.graph.blob.BlobSelector;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.changes.Changes;
import omnigraph.graph.load.LoadFormat;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.load.LoadResult;
import omnigraph.graph.reclaim.HeldHead;
import omnigraph.graph.reclaim.Lease;
import omnigraph.graph.schema.DataLoss;
import omnigraph.graph.schema.SchemaChange;
import omnigraph.graph.schema.SchemaResult;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.Event;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.write.MutationResult;
import omnigraph.graph.write.Proposal;
import omnigraph.graph.write.Submission;
import omnigraph.graph.write.TransactionResult;
import omnigraph.graph.write.Write;
import omnigraph.graph.write.WriteOptions;
import omnigraph.policy.Action;
import omnigraph.storage.Root;
import omnigraph.storage.Storage;
import org.jspecify.annotations.Nullable;

/**
 * An open graph. It is thread-safe, and other handles and processes may have the same root open. A write that has
 * returned is durable, and every read that starts afterwards sees it.
 */
public final class Graph implements AutoCloseable {
    private final Assembly parts;
    private final Front front;

    private Graph(Assembly parts, Front front) {
        this.parts = parts;
        this.front = front;
    }

    /** Makes an empty graph with this {@code .pg} schema. It never overwrites one. */
    public static Graph create(Root root, String schemaSource, GraphOptions options) {
        // A schema that does not compile leaves no folder behind.
        CompiledSchema compiled = SchemaCompiler.compile(schemaSource);
        return create(Storage.at(root), compiled, options);
    }

    public static Graph create(Path folder, String schemaSource, GraphOptions options) {
        return create(Root.of(folder), schemaSource, options);
    }

    /** The same on any stores, whose log the graph then owns. */
    public static Graph create(Storage storage, CompiledSchema compiled, GraphOptions options) {
        Event.Schema schema = Event.Schema.of(compiled);
        Graph graph = open(storage, options);
        try {
            graph.parts
                    .queue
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

    public static boolean exists(Root root) {
        return Storage.exists(root);
    }

    public static boolean exists(Path folder) {
        return exists(Root.of(folder));
    }

    public static Graph open(Path folder, GraphOptions options) {
        return open(Root.of(folder), options);
    }

    public static Graph open(Root root, GraphOptions options) {
        if (!exists(root)) {
            throw new GraphException(ErrorCode.NOT_FOUND, "there is no graph at " + root);
        }
        return open(Storage.at(root), options);
    }

    /** The same on any stores, whose log the graph then owns. */
    public static Graph open(Storage storage, GraphOptions options) {
        try {
            options.allowedBases().checkApartFrom(storage.location());
            var parts = new Assembly(storage, options);
            return new Graph(parts, new Front(parts, options));
        } catch (RuntimeException failure) {
            storage.log().close();
            throw failure;
        }
    }

    /**
     * This open graph with another release, policy and allowed bases. The two share their queue, caches and files, so
     * closing one closes both, and the options that size those have no effect here.
     */
    public Graph under(GraphOptions options) {
        options.allowedBases().checkApartFrom(parts.storage.location());
        return new Graph(parts, new Front(parts, options));
    }

    /** Whether the two are one open graph, of which {@link #under} made either. */
    public boolean isSameAs(Graph other) {
        return parts.equals(other.parts);
    }

    /** The head of {@code main}. */
    public Snapshot snapshot() {
        return snapshot(ReadTarget.MAIN, Blocking.ALLOWED);
    }

    public Snapshot snapshot(ReadTarget target) {
        return snapshot(target, Blocking.ALLOWED);
    }

    /** A branch's head holds every commit that any process acknowledged before this call, less the allowed staleness. */
    public Snapshot snapshot(ReadTarget target, Blocking blocking) {
        HeldHead held = switch (target) {
            case ReadTarget.BranchHead(String branch) -> {
                GraphState state = parts.coordinator.recent(front.options.maxStaleness(), blocking);
                if (!state.hasBranch(branch, blocking)) {
                    state = parts.coordinator.fresh(blocking);
                }
                state.checkRelease(front.options.release(), blocking);
                yield new HeldHead(state.head(branch, blocking), state, parts.coordinator, parts.leases);
            }
            case ReadTarget.AtCommit(String id) -> {
                hosting().checkRelease(blocking);
                GraphState earlier = parts.coordinator.current();
                yield new HeldHead(parts.coordinator.headAt(id, blocking), earlier, parts.coordinator, parts.leases);
            }
        };
        return new Snapshot(held, parts.queries, parts.blobs, parts.storage.scratch(), front.options);
    }

    public Branches branches() {
        return new Branches(front.writes, front.merges);
    }

    public Commits commits() {
        return new Commits(front.writes, front.merges);
    }

    public Maintenance maintenance() {
        return new Maintenance(front.writes, parts.cleanup, parts.blobs);
    }

    public Hosting hosting() {
        return new Hosting(parts, front);
    }

    /** For a cluster, which authorizes its deployments itself. */
    public Releases releases() {
        return new Releases(front.writes);
    }

    public Changes changes() {
        return front.changes;
    }

    /** Runs a mutation or a {@code load csv} as one commit, or not at all. */
    public MutationResult mutate(WriteOptions options, QueryRequest request) {
        return request.loadsCsv()
                ? front.csvStatements.run(options, request)
                : front.mutations.submit(options, request).await();
    }

    /** As {@link #mutate}, but never blocks, and reports every failure through its result. */
    public Submission<MutationResult> submit(WriteOptions options, QueryRequest request) {
        return request.loadsCsv()
                ? (front.loads.mayEmbed(options.branch()) ? parts.embeddingLoads : parts.longWrites)
                        .submit(() -> front.csvStatements.run(options, request))
                : front.mutations.submit(options, request);
    }

    /** The same for several mutations, each of which sees those before it, as one commit. */
    public Submission<TransactionResult> submit(WriteOptions options, List<QueryRequest> requests) {
        return front.mutations.submit(options, requests, null, Function.identity());
    }

    /** What these mutations would do now, as one commit. Publishes nothing, and uses up no idempotency key. */
    public TransactionResult validate(WriteOptions options, List<QueryRequest> requests) {
        return front.mutations.validate(options, requests, null);
    }

    /** Notes the branch's head, and takes no lock. */
    public Transaction begin(WriteOptions options) {
        front.writes.authorize(options, Action.CHANGE, Blocking.ALLOWED);
        return new Transaction(front.mutations, options, snapshot(ReadTarget.branch(options.branch())));
    }

    /** Loads JSONL as one commit, or not at all. The caller closes the stream. */
    public LoadResult load(WriteOptions options, LoadMode mode, InputStream jsonl) {
        return load(options, mode, LoadFormat.JSONL, jsonl);
    }

    /** Loads JSONL or CSV as one commit, or not at all. The caller closes the stream. */
    public LoadResult load(WriteOptions options, LoadMode mode, LoadFormat format, InputStream source) {
        return front.loads.run(options, mode, format, source);
    }

    /** Makes {@code source} the branch's schema, as one commit or not at all. See {@link Snapshot#planSchema}. */
    public SchemaResult applySchema(WriteOptions options, String source, DataLoss dataLoss) {
        SchemaChange change = new SchemaChange(options, source, dataLoss);
        return front.writes.run(options, Action.SCHEMA_APPLY, change, commit -> {
            Write<SchemaResult> outsideDeployments = state -> {
                state.checkSchemaMayChange(options.branch());
                return change.attempt(state);
            };
            outsideDeployments.attempt(parts.coordinator.fresh(Blocking.ALLOWED));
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
        return front.blobWrites.put(options, cell, content, mediaType, condition);
    }

    public BlobReceipt clearBlob(WriteOptions options, BlobSelector cell, BlobCondition condition) {
        return hosting()
                .setBlob(options, cell, null, condition, Lease.NONE, () -> {})
                .await();
    }

    /** Moves every overlay into Lance and saves a checkpoint. Both also happen by themselves. */
    public void fold() {
        parts.upkeep.runAll();
    }

    public GraphOptions options() {
        return front.options;
    }

    /** Finishes the writes that were submitted, but not those that still wait for vectors, and the upkeep that is under way. */
    @Override
    public void close() {
        parts.close();
    }

    GraphState state() {
        return parts.coordinator.current();
    }
}
