package omnigraph.async;

import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.function.Supplier;
import omnigraph.async.history.HistoryStatements;
import omnigraph.async.wire.Branches;
import omnigraph.async.wire.Change;
import omnigraph.async.wire.ChangeRequest;
import omnigraph.async.wire.Commit;
import omnigraph.async.wire.ExportRequest;
import omnigraph.async.wire.Load;
import omnigraph.async.wire.LoadRequest;
import omnigraph.async.wire.Migration;
import omnigraph.async.wire.ReadRequest;
import omnigraph.async.wire.Schema;
import omnigraph.async.wire.Target;
import omnigraph.async.wire.TransactionReceipt;
import omnigraph.async.wire.TransactionRequest;
import omnigraph.graph.QueryRequest;
import omnigraph.graph.ReadTarget;
import omnigraph.graph.Snapshot;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.schema.DataLoss;
import omnigraph.graph.write.MutationResult;
import omnigraph.graph.write.TransactionResult;
import omnigraph.policy.Access;
import omnigraph.policy.Action;
import org.jspecify.annotations.Nullable;

/** The operations on a graph that this process has open. */
public final class LocalOperations implements Operations {
    private final HostedGraph host;
    private final HistoryStatements statements;

    public LocalOperations(HostedGraph host) {
        this.host = host;
        this.statements = new HistoryStatements(host);
    }

    @Override
    public Multi<Chunk> query(@Nullable String actor, ReadRequest request) {
        Multi<Chunk> rows = new QueryRun(host, actor, request).embedAndStart();
        if (!HistoryStatements.mayBeOne(request.statement())) {
            return rows;
        }
        return statements
                .find(actor, request.statement(), request.target())
                .onItem()
                .transformToMulti(found -> found.map(statement -> statements.read(actor, statement, request.format()))
                        .orElse(rows));
    }

    @Override
    public Uni<Change> mutate(Sender sender, ChangeRequest request) {
        if (!HistoryStatements.mayBeOne(request.statement())) {
            return change(sender, request);
        }
        return statements
                .find(sender.actor(), request.statement(), new Target.Head(request.branch()))
                .chain(found -> found.isPresent() ? statements.write(sender, found.get()) : change(sender, request));
    }

    @Override
    public Uni<TransactionReceipt> transact(Sender sender, TransactionRequest request) {
        Access access = Access.of(sender.actor(), Action.CHANGE, request.branch());
        List<QueryRequest> mutations =
                request.mutations().stream().map(QueryRun::toEngine).toList();
        Uni<TransactionResult> result = request.dryRun()
                ? host.authorize(access)
                        .chain(() -> host.writeOnPool(
                                sender.actor(),
                                request.bytes(),
                                () -> host.graph().validate(sender.on(request.branch()), mutations)))
                : host.write(
                        access,
                        request.bytes(),
                        () -> Receipts.of(host.graph().submit(sender.on(request.branch()), mutations)));
        return result.map(done -> new TransactionReceipt(request, done, sender.actor()));
    }

    @Override
    public Uni<Load> load(Sender sender, LoadRequest request, LoadData data) {
        return host.authorize(Access.of(sender.actor(), Action.CHANGE, request.branch()))
                .chain(() -> new LoadRun(host, sender.on(request.branch()), request).start(data));
    }

    @Override
    public Multi<Chunk> export(@Nullable String actor, ExportRequest request) {
        return ExportRun.start(host, actor, request);
    }

    @Override
    public Uni<Schema> schema(@Nullable String actor, @Nullable String branch) {
        return host.inlineOrOnPool(
                actor,
                blocking -> new Schema(
                        withSchemaOf(actor, branch, blocking).catalog().source()));
    }

    @Override
    public Uni<Migration> planSchema(@Nullable String actor, @Nullable String branch, String source) {
        return host.onReadPool(
                actor,
                () -> new Migration(
                        withSchemaOf(actor, branch, Blocking.ALLOWED).planSchema(source), null));
    }

    @Override
    public Uni<Migration> applySchema(Sender sender, String branch, String source, DataLoss dataLoss) {
        return host.authorize(Access.toward(sender.actor(), Action.SCHEMA_APPLY, branch))
                .chain(() -> host.writeOnPool(
                        sender.actor(),
                        source.length(),
                        () -> host.graph().applySchema(sender.on(branch), source, dataLoss)))
                .map(result -> new Migration(result.plan(), Commit.of(result.commit())));
    }

    private Snapshot withSchemaOf(@Nullable String actor, @Nullable String branch, Blocking blocking) {
        host.check(Access.of(actor, Action.READ, branch), blocking);
        return host.graph().snapshot(ReadTarget.branch(Branches.orMain(branch)), blocking);
    }

    private Uni<Change> change(Sender sender, ChangeRequest request) {
        String branch = request.branch();
        QueryRequest query = QueryRun.toEngine(request.statement());
        Access access = Access.of(sender.actor(), Action.CHANGE, branch);
        long bytes = request.statement().bytes();
        Supplier<Uni<MutationResult>> submit = () -> Receipts.of(host.graph().submit(sender.on(branch), query));
        // It lasts as long as a load, so it takes a load's place.
        Uni<MutationResult> written = query.loadsCsv()
                ? host.authorize(access)
                        .chain(() -> Tasks.admitted(host.engine().admission().uploads(), sender.actor(), bytes, submit))
                : host.write(access, bytes, submit);
        return written.map(result -> new Change(
                branch,
                result.queryName(),
                result.affectedNodes(),
                result.affectedEdges(),
                sender.actor(),
                Commit.of(result.commit()),
                null));
    }
}
