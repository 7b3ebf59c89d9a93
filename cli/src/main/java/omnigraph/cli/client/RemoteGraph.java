package omnigraph.cli.client;

import java.io.InputStream;
import omnigraph.async.Sender;
import omnigraph.async.changes.BaselineRequest;
import omnigraph.async.changes.ChangeQuery;
import omnigraph.async.changes.FeedQuery;
import omnigraph.async.maintain.OptimizeOrder;
import omnigraph.async.wire.ChangeRequest;
import omnigraph.async.wire.CommitsRequest;
import omnigraph.async.wire.ExportRequest;
import omnigraph.async.wire.LoadRequest;
import omnigraph.async.wire.MergeRequest;
import omnigraph.async.wire.NewBranch;
import omnigraph.async.wire.ReadRequest;
import omnigraph.async.wire.ResultFormat;
import omnigraph.async.wire.RevertRequest;
import omnigraph.async.wire.SchemaRequest;
import omnigraph.async.wire.Target;
import omnigraph.async.wire.Wire;
import omnigraph.cli.http.Endpoint;
import omnigraph.cli.http.Request;
import omnigraph.cli.output.Body;
import omnigraph.graph.blob.BlobSelector;
import omnigraph.graph.load.LoadFormat;
import org.jspecify.annotations.Nullable;

/** A graph that a server has open. Nothing here touches the engine, so no native library is loaded. */
public final class RemoteGraph implements GraphClient {
    private final ServerClient server;
    private final String graph;
    private final Sender sender;

    public RemoteGraph(Endpoint endpoint, String graph, Sender sender) {
        this.server = new ServerClient(endpoint, sender.actor());
        this.graph = path(graph);
        this.sender = sender;
    }

    static String path(String graph) {
        return "/graphs/" + Request.escape(graph);
    }

    @Override
    public InputStream query(ReadRequest request) {
        return rows(
                "/query", Words.of(request.statement()).put(request.target()).toJson(), request.format());
    }

    @Override
    public InputStream query(StoredCall call, ResultFormat format) {
        return rows("/queries/" + Request.escape(call.name()), call.body(false), format);
    }

    @Override
    public Body mutate(ChangeRequest request) {
        return server.body(write("POST", "/mutate")
                .json(Words.of(request.statement())
                        .put("branch", request.branch())
                        .toJson()));
    }

    @Override
    public Body mutate(StoredCall call) {
        return server.body(
                write("POST", "/queries/" + Request.escape(call.name())).json(call.body(true)));
    }

    @Override
    public Body storedQueries() {
        return server.body(get("/queries"));
    }

    @Override
    public Body transact(byte[] request) {
        return server.body(write("POST", "/transaction").json(request));
    }

    @Override
    public Body load(LoadRequest request, InputStream records, long length) {
        Request load = request.format() instanceof LoadFormat.Csv csv
                ? Words.add(write("POST", "/load/csv"), csv).body(records, length, "text/csv")
                : write("POST", "/load/ndjson").body(records, length, "application/x-ndjson");
        return server.body(load.parameter("branch", request.branch())
                .parameter("from", request.from())
                .parameter("mode", request.mode()));
    }

    @Override
    public InputStream export(ExportRequest request) {
        return server.stream(read(
                "/export", new RequestJson().put("branch", request.branch()).put("type_names", request.typeNames())));
    }

    @Override
    public Body schema(@Nullable String branch) {
        return server.body(get("/schema").parameter("branch", branch));
    }

    @Override
    public Body planSchema(SchemaRequest request) {
        return server.body(read("/schema/plan", request));
    }

    @Override
    public Body applySchema(SchemaRequest request) {
        return server.body(write("POST", "/schema/apply").json(request.toJson()));
    }

    @Override
    public Body snapshot(String branch) {
        return server.body(get("/snapshot").parameter("branch", branch));
    }

    @Override
    public Body branches(boolean detailed) {
        return server.body(get("/branches").parameter("detailed", detailed));
    }

    @Override
    public Body createBranch(NewBranch request) {
        var body = new RequestJson()
                .put("name", request.name())
                .put(request.fromCommit() ? "from_commit" : "from", request.from());
        return server.body(write("POST", "/branches").json(body.toJson()));
    }

    @Override
    public Body deleteBranch(String name) {
        return server.body(write("DELETE", "/branches/" + Request.escape(name)));
    }

    @Override
    public Body merge(MergeRequest request) {
        var body = Words.of(request.options()).put("source", request.source()).put("target", request.target());
        return server.body(write("POST", "/branches/merge").json(body.toJson()));
    }

    @Override
    public Body mergeBase(String source, String target) {
        return server.body(
                get("/branches/merge-base").parameter("source", source).parameter("target", target));
    }

    @Override
    public InputStream commits(CommitsRequest request) {
        return server.stream(Words.add(get("/commits"), request));
    }

    @Override
    public Body commit(String id) {
        return server.body(get(commitPath(id)));
    }

    @Override
    public Body publish(String id) {
        return server.body(write("POST", commitPath(id) + "/publish"));
    }

    @Override
    public void drop(String id) {
        server.stream(write("DELETE", commitPath(id))).close();
    }

    @Override
    public Body revert(RevertRequest request) {
        var body = Words.of(request.options()).put("branch", request.branch());
        return server.body(
                write("POST", commitPath(request.commit()) + "/revert").json(body.toJson()));
    }

    @Override
    public InputStream diff(String from, String to, ChangeQuery query) {
        return server.stream(Words.add(get("/diff").parameter("from", from).parameter("to", to), query));
    }

    @Override
    public InputStream branchDiff(String source, String target, ChangeQuery query) {
        return server.stream(
                Words.add(get("/branches/diff").parameter("source", source).parameter("target", target), query));
    }

    @Override
    public InputStream commitChanges(String id, ChangeQuery query) {
        return server.stream(Words.add(get(commitPath(id) + "/changes"), query));
    }

    @Override
    public InputStream poll(FeedQuery feed) {
        return server.stream(Words.add(get("/changes"), feed));
    }

    @Override
    public InputStream follow(FeedQuery feed) {
        return new EventLines(server.stream(Words.add(get("/changes"), feed).header("Accept", "text/event-stream")));
    }

    @Override
    public InputStream baseline(BaselineRequest request) {
        var body = new RequestJson().put("branch", request.branch());
        Words.of(request.filter()).forEach(body::put);
        return server.stream(read("/changes/baseline", body));
    }

    @Override
    public BlobFacts describeBlob(Target target, BlobSelector cell) {
        return new RemoteBlobs(server, graph, target, cell).describe();
    }

    @Override
    public BlobStream readBlob(Target target, BlobSelector cell, BlobStream.Range range) {
        return new RemoteBlobs(server, graph, target, cell).read(range);
    }

    @Override
    public Body putBlob(BlobWrite write, InputStream bytes, long length, @Nullable String mediaType) {
        return server.body(Words.add(write("PUT", "/blob"), write).body(bytes, length, mediaType));
    }

    @Override
    public Body clearBlob(BlobWrite write) {
        return server.body(Words.add(write("DELETE", "/blob"), write));
    }

    @Override
    public Body optimize(OptimizeOrder order) {
        var body = new RequestJson().put("operation_id", order.id()).put("datasets", order.datasets());
        return server.body(write("POST", "/operations/optimize").json(body.toJson()));
    }

    @Override
    public Body operation(String id) {
        return server.body(get("/operations/" + Request.escape(id)));
    }

    @Override
    public void close() {
        server.close();
    }

    private InputStream rows(String route, byte[] body, ResultFormat format) {
        return server.stream(Request.read("POST", graph + route)
                .json(body)
                .header("Accept", format == ResultFormat.ARROW ? ResultFormat.ARROW_MEDIA_TYPE : null));
    }

    private Request get(String route) {
        return Request.read("GET", graph + route);
    }

    private Request read(String route, Wire body) {
        return Request.read("POST", graph + route).json(body.toJson());
    }

    private Request write(String method, String route) {
        return Request.write(method, graph + route + (sender.expectedHead() == null ? "" : "/if-graph-commit"))
                .header("Omnigraph-If-Graph-Commit", sender.expectedHead())
                // The server takes one pair of quotes off, so the key keeps any quotes or spaces of its own.
                .header(
                        "Idempotency-Key",
                        sender.idempotencyKey() == null ? null : '"' + sender.idempotencyKey() + '"');
    }

    private static String commitPath(String id) {
        return "/commits/" + Request.escape(id);
    }
}
