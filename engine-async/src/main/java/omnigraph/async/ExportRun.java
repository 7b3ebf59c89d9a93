package omnigraph.async;

import io.smallrye.mutiny.Multi;
import omnigraph.admission.Permit;
import omnigraph.async.wire.ExportRequest;
import omnigraph.graph.ReadTarget;
import omnigraph.graph.export.Export;
import omnigraph.policy.Access;
import omnigraph.policy.Action;
import org.jspecify.annotations.Nullable;

/** One export. */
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
        return host.download(
                actor,
                host.authorize(Access.of(actor, Action.EXPORT, request.branch())),
                permit -> new ExportRun(host, request, permit));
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
