package omnigraph.async;

import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import omnigraph.admission.Limit;
import omnigraph.async.wire.Change;
import omnigraph.async.wire.ChangeRequest;
import omnigraph.async.wire.Load;
import omnigraph.async.wire.LoadRequest;
import omnigraph.async.wire.ReadRequest;
import omnigraph.async.wire.Schema;
import omnigraph.async.wire.Statement;
import omnigraph.graph.ReadTarget;
import omnigraph.graph.write.Author;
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
            Statement statement = request.statement();
            long bytes = statement.bytes();
            statement.settings().within(host.engine().limits()).check(Limit.WRITE_MAX_BYTES, bytes);
            return Tasks.admitted(host.engine().admission().writes(), actor, bytes, () -> submit(actor, request));
        });
    }

    @Override
    public Uni<Load> load(@Nullable String actor, LoadRequest request, LoadData data) {
        return host.authorize(Access.of(actor, Action.CHANGE, request.branch()))
                .chain(() -> new LoadRun(host, actor, request, LoadRun.mode(request.mode())).start(data));
    }

    @Override
    public Uni<Schema> schema(@Nullable String actor) {
        return host.inlineOrOnPool(actor, blocking -> {
            host.check(Access.of(actor, Action.READ, null), blocking);
            return new Schema(
                    host.graph().snapshot(ReadTarget.MAIN, blocking).catalog().source());
        });
    }

    private Uni<Change> submit(@Nullable String actor, ChangeRequest request) {
        var author = new Author(request.branch(), actor);
        return Receipts.of(host.graph().submit(author, QueryRun.toEngine(request.statement())))
                .map(result -> new Change(
                        request.branch(),
                        result.queryName(),
                        result.affectedNodes(),
                        result.affectedEdges(),
                        actor,
                        Receipts.commit(result.commit())));
    }
}
