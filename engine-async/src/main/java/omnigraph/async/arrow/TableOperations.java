package omnigraph.async.arrow;

import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.List;
import omnigraph.admission.Permit;
import omnigraph.async.Chunk;
import omnigraph.async.Chunks;
import omnigraph.async.HostedGraph;
import omnigraph.async.wire.ScanRequest;
import omnigraph.async.wire.Target;
import omnigraph.graph.ReadTarget;
import omnigraph.graph.Snapshot;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.load.TypeName;
import omnigraph.graph.reclaim.Lease;
import omnigraph.policy.Access;
import omnigraph.policy.Action;
import org.jspecify.annotations.Nullable;

/** The node and edge types of a graph as Arrow tables. */
public record TableOperations(HostedGraph host) {
    /** A type, with its schema as a stream without rows. */
    public record Listed(String type, Chunk schema) {}

    /** It needs leave to export, and like an export has no deadline. */
    public Multi<Chunk> scan(@Nullable String actor, ScanRequest request) {
        Uni<Void> leave = request.target() instanceof Target.Head(String branch)
                ? host.authorize(Access.of(actor, Action.EXPORT, branch))
                : Uni.createFrom().voidItem();
        return host.download(actor, leave, permit -> new Scan(actor, request, permit));
    }

    /** What a scan would send before its rows. Like the graph's schema, it needs only leave to read. */
    public Uni<Chunk> schema(@Nullable String actor, ScanRequest request) {
        return host.read(actor, request.target(), (snapshot, _) -> schema(snapshot, request));
    }

    public Uni<List<Listed>> list(@Nullable String actor, Target target) {
        return host.onReadPool(actor, () -> {
            Snapshot snapshot = host.readable(actor, target, Blocking.ALLOWED);
            return snapshot.catalog().types().stream()
                    .map(type -> TypeName.spell(type, snapshot.catalog()))
                    .map(name -> new Listed(
                            name, schema(snapshot, new ScanRequest(TypeName.parse(name), List.of(), target))))
                    .toList();
        });
    }

    private static Chunk schema(Snapshot snapshot, ScanRequest request) {
        var rows = snapshot.scan(request.type(), request.columns()).withoutRows();
        return new ResultArrow(rows, request.target(), snapshot.commit().id()).next();
    }

    private final class Scan implements Chunks.Source<Chunk> {
        private final @Nullable String actor;
        private final ScanRequest request;
        private final Permit permit;
        private @Nullable ResultArrow result;
        private Lease lease = Lease.NONE;
        private boolean exhausted;

        Scan(@Nullable String actor, ScanRequest request, Permit permit) {
            this.actor = actor;
            this.request = request;
            this.permit = permit;
        }

        @Override
        public Chunk next() {
            Chunk piece = result == null ? first() : result.next();
            exhausted = piece.last();
            return piece;
        }

        private Chunk first() {
            Snapshot snapshot = snapshot();
            lease = snapshot.pin();
            result = new ResultArrow(
                    snapshot.scan(request.type(), request.columns()),
                    request.target(),
                    snapshot.commit().id());
            Chunk piece = result.next();
            if (!piece.last()) {
                permit.resize(result.memoryBytes() + result.bytesToSend(piece));
            }
            return piece;
        }

        private Snapshot snapshot() {
            return switch (request.target()) {
                case Target.Head(String branch) -> host.graph().snapshot(ReadTarget.branch(branch));
                case Target.Pinned(String commitId) -> host.atCommit(actor, Action.EXPORT, commitId, Blocking.ALLOWED);
            };
        }

        @Override
        public boolean exhausted() {
            return exhausted;
        }

        @Override
        public void close() {
            lease.close();
            permit.release();
        }
    }
}
