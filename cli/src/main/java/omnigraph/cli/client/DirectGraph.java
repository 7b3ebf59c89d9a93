package omnigraph.cli.client;

import io.smallrye.mutiny.Uni;
import java.io.InputStream;
import java.util.function.UnaryOperator;
import omnigraph.admission.Limits;
import omnigraph.async.Chunks;
import omnigraph.async.Engine;
import omnigraph.async.GraphSettings;
import omnigraph.async.HostedGraph;
import omnigraph.async.LoadData;
import omnigraph.async.LocalOperations;
import omnigraph.async.Operations;
import omnigraph.async.Sender;
import omnigraph.async.blob.BlobOperations;
import omnigraph.async.changes.BaselineRequest;
import omnigraph.async.changes.ChangeOperations;
import omnigraph.async.changes.ChangeQuery;
import omnigraph.async.changes.FeedQuery;
import omnigraph.async.changes.Framing;
import omnigraph.async.cluster.StoredQueryOperations;
import omnigraph.async.history.BranchOperations;
import omnigraph.async.history.MergeOperations;
import omnigraph.async.maintain.MaintenanceOperations;
import omnigraph.async.maintain.OperationRecord;
import omnigraph.async.maintain.OptimizeOrder;
import omnigraph.async.wire.ChangeRequest;
import omnigraph.async.wire.CommitsRequest;
import omnigraph.async.wire.ExportRequest;
import omnigraph.async.wire.Invocation;
import omnigraph.async.wire.LoadRequest;
import omnigraph.async.wire.MergeRequest;
import omnigraph.async.wire.NewBranch;
import omnigraph.async.wire.ReadRequest;
import omnigraph.async.wire.ResultFormat;
import omnigraph.async.wire.RevertRequest;
import omnigraph.async.wire.SchemaRequest;
import omnigraph.async.wire.Target;
import omnigraph.async.wire.TransactionRequest;
import omnigraph.async.wire.Wire;
import omnigraph.cli.Environment;
import omnigraph.cli.output.Body;
import omnigraph.cli.place.Place;
import omnigraph.cluster.Cluster;
import omnigraph.cluster.StoredQueries;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.blob.BlobSelector;
import omnigraph.graph.embed.Embedders;
import omnigraph.mcp.Venue;
import omnigraph.policy.Gate;
import omnigraph.storage.Root;
import org.jspecify.annotations.Nullable;

/** A graph that is open in this process. Whoever can read its files needs no policy's leave to read it. */
public final class DirectGraph implements GraphClient {
    private final Root root;
    private final Sender sender;
    private final HostedGraph host;
    private final Operations operations;

    private DirectGraph(Root root, Sender sender, HostedGraph host) {
        this.root = root;
        this.sender = sender;
        this.host = host;
        this.operations = new LocalOperations(host);
    }

    public static DirectGraph open(Place.Direct place, Sender sender, UnaryOperator<GraphOptions> options) {
        Root root =
                place.graph() == null ? place.root() : Cluster.at(place.root()).placeOf(place.graph());
        Limits limits = Limits.fromEnvironment(Environment.all());
        GraphOptions usual = GraphSettings.from(limits).withEmbedders(new Embedders(Environment.all()));
        try {
            Graph graph = Cluster.openGraph(root, options.apply(usual));
            return new DirectGraph(root, sender, new HostedGraph(graph, Gate.OPEN, new Engine(limits)));
        } catch (GraphException failure) {
            if (failure.code() == ErrorCode.NOT_FOUND && Cluster.at(root).exists()) {
                throw GraphException.invalidInput("%s is a cluster; name one of its graphs with --graph: %s"
                        .formatted(root, String.join(", ", Cluster.at(root).graphIds())));
            }
            throw failure;
        }
    }

    public HostedGraph host() {
        return host;
    }

    public Venue venue() {
        return new Venue(Cluster.graphIdOf(root), operations, stored());
    }

    @Override
    public InputStream query(ReadRequest request) {
        return Chunks.inputStream(operations.query(null, request));
    }

    @Override
    public InputStream query(StoredCall call, ResultFormat format) {
        return query(invocation(call, false).asRead().as(format));
    }

    @Override
    public Body mutate(ChangeRequest request) {
        return body(operations.mutate(sender, request));
    }

    @Override
    public Body mutate(StoredCall call) {
        return mutate(invocation(call, true).asChange());
    }

    @Override
    public Body storedQueries() {
        return body(stored().list(null));
    }

    @Override
    public Body transact(byte[] request) {
        return body(operations.transact(sender, TransactionRequest.parse(request)));
    }

    @Override
    public Body load(LoadRequest request, InputStream records, long length) {
        return body(operations.load(sender, request, new LoadData.Local(records, 0)));
    }

    @Override
    public InputStream export(ExportRequest request) {
        return Chunks.inputStream(operations.export(null, request));
    }

    @Override
    public Body schema(@Nullable String branch) {
        return body(operations.schema(null, branch));
    }

    @Override
    public Body planSchema(SchemaRequest request) {
        return body(operations.planSchema(null, request.branch(), request.source()));
    }

    @Override
    public Body applySchema(SchemaRequest request) {
        return body(operations.applySchema(sender, request.branch(), request.source(), request.dataLoss()));
    }

    @Override
    public Body snapshot(String branch) {
        return body(new MaintenanceOperations(host).snapshot(null, branch));
    }

    @Override
    public Body branches(boolean detailed) {
        return body(new BranchOperations(host).list(null, detailed));
    }

    @Override
    public Body createBranch(NewBranch request) {
        return bodyWithUri(new BranchOperations(host).create(sender, request));
    }

    @Override
    public Body deleteBranch(String name) {
        return bodyWithUri(new BranchOperations(host).delete(sender, name));
    }

    @Override
    public Body merge(MergeRequest request) {
        return body(new MergeOperations(host).merge(sender, request));
    }

    @Override
    public Body mergeBase(String source, String target) {
        return body(new MergeOperations(host).base(null, source, target));
    }

    @Override
    public InputStream commits(CommitsRequest request) {
        return Chunks.inputStream(new BranchOperations(host).commits(null, request));
    }

    @Override
    public Body commit(String id) {
        return body(new BranchOperations(host).commit(null, id));
    }

    @Override
    public Body publish(String id) {
        return body(new BranchOperations(host).publish(sender, id));
    }

    @Override
    public void drop(String id) {
        var _ = new BranchOperations(host).drop(sender, id).await().indefinitely();
    }

    @Override
    public Body revert(RevertRequest request) {
        return body(new MergeOperations(host).revert(sender, request));
    }

    @Override
    public InputStream diff(String from, String to, ChangeQuery query) {
        return Chunks.inputStream(new ChangeOperations(host).diff(null, from, to, query));
    }

    @Override
    public InputStream branchDiff(String source, String target, ChangeQuery query) {
        return Chunks.inputStream(new ChangeOperations(host).branchDiff(null, source, target, query));
    }

    @Override
    public InputStream commitChanges(String id, ChangeQuery query) {
        return Chunks.inputStream(new ChangeOperations(host).ofCommit(null, id, query));
    }

    @Override
    public InputStream poll(FeedQuery feed) {
        return Chunks.inputStream(new ChangeOperations(host).poll(null, feed));
    }

    @Override
    public InputStream follow(FeedQuery feed) {
        return Chunks.inputStream(new ChangeOperations(host).follow(null, feed, Framing.LINES));
    }

    @Override
    public InputStream baseline(BaselineRequest request) {
        return Chunks.inputStream(new ChangeOperations(host).baseline(null, request));
    }

    @Override
    public BlobFacts describeBlob(Target target, BlobSelector cell) {
        return new DirectBlobs(host).describe(target, cell);
    }

    @Override
    public BlobStream readBlob(Target target, BlobSelector cell, BlobStream.Range range) {
        return new DirectBlobs(host).read(target, cell, range);
    }

    @Override
    public Body putBlob(BlobWrite write, InputStream bytes, long length, @Nullable String mediaType) {
        var content = new BlobOperations.Content(DirectBlobs.pieces(bytes), length, mediaType);
        return body(new BlobOperations(host).put(sender, write.request(), content));
    }

    @Override
    public Body clearBlob(BlobWrite write) {
        return body(new BlobOperations(host).clear(sender, write.request()));
    }

    @Override
    public Body optimize(OptimizeOrder order) {
        return body(new MaintenanceOperations(host)
                .optimize(sender.actor(), order)
                .map(done -> OperationRecord.lookup(done, Cluster.graphIdOf(root))));
    }

    @Override
    public Body operation(String id) {
        return body(new MaintenanceOperations(host)
                .lookup(sender.actor(), id)
                .map(found -> OperationRecord.lookup(found.orElse(null), Cluster.graphIdOf(root))));
    }

    @Override
    public void close() {
        host.engine().close();
        host.graph().close();
    }

    private Invocation invocation(StoredCall call, boolean isMutation) {
        return Invocation.parse(stored().find(null, call.name()).await().indefinitely(), call.body(isMutation));
    }

    private StoredQueryOperations stored() {
        Root cluster = Cluster.enclosing(root);
        return new StoredQueryOperations(
                host, cluster == null ? StoredQueries.NONE : Cluster.at(cluster).queriesOf(Cluster.graphIdOf(root)));
    }

    private Body bodyWithUri(Uni<? extends Wire> result) {
        return body(result.map(
                fields -> new RequestJson().put("uri", root.toString()).put(fields)));
    }

    private static Body body(Uni<? extends Wire> result) {
        return Body.of(result.await().indefinitely());
    }
}
