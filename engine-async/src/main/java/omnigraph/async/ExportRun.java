package omnigraph.async;

import io.smallrye.mutiny.Multi;
import omnigraph.admission.Permit;
import omnigraph.async.wire.ExportRequest;
import omnigraph.graph.ReadTarget;
import omnigraph.graph.export.Export;
import omnigraph.policy.Access;
import omnigraph.policy.Action;
import org.jspecify.annotations.Nullable;

/** One export. It is admitted as a download, since it lasts as long as its client likes, and made on the read pool. */
final class ExportRun implements Chunks.Source<Chunk> {
    private final HostedGraph host;
    private final ExportRequest request;
    private final Permit permit;
    private @Nullable Export export;

    private ExportRun(HostedGraph host, ExportRequest request, Permit permit) {
        this.host = host;
        this.request = request;
        this.permit = permit;
    }

    static Multi<Chunk> start(HostedGraph host, @Nullable String actor, ExportRequest request) {
        Engine engine = host.engine();
        return host.authorize(Access.of(actor, Action.EXPORT, request.branch()))
                .onItem()
                .transformToMulti(_ -> Multi.createFrom().deferred(() -> {
                    Permit permit = engine.admission().downloads().admit(actor, 0);
                    return Chunks.produce(engine.reads().shareOf(actor), new ExportRun(host, request, permit));
                }));
    }

    @Override
    public Chunk next() {
        if (export == null) {
            export = host.graph().snapshot(ReadTarget.branch(request.branch())).export(request.typeNames());
            permit.resize(export.memoryBytes());
        }
        return new Chunk(export.next(), export.isDone());
    }

    @Override
    public boolean exhausted() {
        return export != null && export.isDone();
    }

    @Override
    public void close() {
        if (export != null) {
            export.close();
        }
        permit.release();
    }
}
