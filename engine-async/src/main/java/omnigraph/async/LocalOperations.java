package omnigraph.async;

import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import omnigraph.async.wire.Change;
import omnigraph.async.wire.ChangeRequest;
import omnigraph.async.wire.ExportRequest;
import omnigraph.async.wire.Load;
import omnigraph.async.wire.LoadRequest;
import omnigraph.async.wire.Migration;
import omnigraph.async.wire.ReadRequest;
import omnigraph.async.wire.Schema;
import omnigraph.graph.ReadTarget;
import omnigraph.graph.schema.DataLoss;
import omnigraph.graph.state.Commit;
import omnigraph.graph.write.WriteOptions;
import omnigraph.policy.Access;
import omnigraph.policy.Action;
import org.jspecify.annotations.Nullable;

/** The operations on a graph that this process has open. */
public final class LocalOperations implements Operations {
    private final HostedGraph host;

    public LocalOperations(HostedGraph host) {
        this.host = host;
    }

    @Override
    public Multi<Chunk> query(@Nullable String actor, ReadRequest request) {
        return Multi.createFrom().deferred(new QueryRun(host, actor, request)::start);
    }

    @Override
    public Uni<Change> mutate(@Nullable String actor, ChangeRequest request) {
        return host.authorize(Access.of(actor, Action.CHANGE, request.branch())).chain(() -> {
            long bytes = request.statement().bytes();
            return Tasks.admitted(host.engine().admission().writes(), actor, bytes, () -> submit(actor, request));
        });
    }

    @Override
    public Uni<Load> load(@Nullable String actor, LoadRequest request, LoadData data) {
        return host.authorize(Access.of(actor, Action.CHANGE, request.branch()))
                .chain(() -> new LoadRun(host, actor, request, LoadRun.mode(request.mode())).start(data));
    }

    @Override
    public Multi<Chunk> export(@Nullable String actor, ExportRequest request) {
        return ExportRun.start(host, actor, request);
    }

    @Override
    public Uni<Schema> schema(@Nullable String actor) {
        return host.inlineOrOnPool(actor, blocking -> {
            host.check(Access.of(actor, Action.READ, null), blocking);
            return new Schema(
                    host.graph().snapshot(ReadTarget.MAIN, blocking).catalog().source());
        });
    }

    @Override
    public Uni<Migration> planSchema(@Nullable String actor, String source) {
        return host.inlineOrOnPool(actor, blocking -> {
            host.check(Access.of(actor, Action.READ, null), blocking);
            blocking.check();
            return new Migration(host.graph().snapshot().planSchema(source), null);
        });
    }

    @Override
    public Uni<Migration> applySchema(@Nullable String actor, String source, DataLoss dataLoss) {
        var options = WriteOptions.of(Commit.MAIN, actor);
        Engine engine = host.engine();
        return host.authorize(new Access(actor, Action.SCHEMA_APPLY, null, options.branch()))
                .chain(() -> Tasks.admitted(
                        engine.admission().writes(),
                        actor,
                        source.length(),
                        () -> Tasks.run(
                                        engine.writes().shareOf(actor),
                                        () -> host.graph().applySchema(options, source, dataLoss))
                                .onFailure()
                                .transform(Receipts::failure)))
                .map(result -> new Migration(result.plan(), Receipts.commit(result.commit())));
    }

    private Uni<Change> submit(@Nullable String actor, ChangeRequest request) {
        var options = WriteOptions.of(request.branch(), actor);
        return Receipts.of(host.graph().submit(options, QueryRun.toEngine(request.statement())))
                .map(result -> new Change(
                        request.branch(),
                        result.queryName(),
                        result.affectedNodes(),
                        result.affectedEdges(),
                        actor,
                        Receipts.commit(result.commit())));
    }
}
