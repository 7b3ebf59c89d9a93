package omnigraph.async;

import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.io.IOException;
import omnigraph.admission.Deadline;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.admission.Permit;
import omnigraph.async.wire.ReadRequest;
import omnigraph.async.wire.Statement;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.QueryRequest;
import omnigraph.graph.Snapshot;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.cache.WouldBlockException;
import omnigraph.graph.embed.TextVectors;
import omnigraph.graph.exec.QueryControl;
import omnigraph.graph.reclaim.Lease;
import org.jspecify.annotations.Nullable;

/** One read query. It is tried on the caller's thread, and starts over on the read pool if that is not enough. */
final class QueryRun {
    private final HostedGraph host;
    private final @Nullable String actor;
    private final ReadRequest request;
    private final TextVectors vectors;

    QueryRun(HostedGraph host, @Nullable String actor, ReadRequest request) {
        this.host = host;
        this.actor = actor;
        this.request = request;
        this.vectors = TextVectors.forQuery(host.graph().options().embedder());
    }

    static QueryRequest toEngine(Statement statement) {
        return new QueryRequest(statement.source(), statement.name(), statement.params(), statement.settings());
    }

    /** A query that has text to embed gives up before its first row, and holds no thread until its vectors are there. */
    Multi<Chunk> embedAndStart() {
        Multi<Chunk> rows = Multi.createFrom().deferred(this::start);
        if (!vectors.hasProvider()) {
            return rows;
        }
        return rows.onFailure(vectors::caused)
                .recoverWithMulti(_ -> Tasks.admitted(
                                host.engine().admission().reads(),
                                actor,
                                request.statement().bytes(),
                                () -> Uni.createFrom().completionStage(vectors.fetch(actor)))
                        .onItem()
                        .transformToMulti(_ -> rows));
    }

    private Multi<Chunk> start() {
        Engine engine = host.engine();
        Limits limits = engine.limits();
        var control = new QueryControl(
                Blocking.FORBIDDEN, limits.duration(Limit.QUERY_TIMEOUT_SECONDS), limits.get(Limit.QUERY_MEMORY_BYTES));
        boolean needsProbe = false;
        try {
            Chunk first = open(readable(control), control).next();
            if (first.last()) {
                // Not item(), which makes an emitter and two queues.
                return Multi.createFrom().items(first);
            }
        } catch (WouldBlockException stopped) {
            // It had no effect, and the pool repeats it.
            needsProbe = stopped.needsProbe();
        } catch (IOException e) {
            return Multi.createFrom().failure(e);
        }
        Permit permit =
                engine.admission().reads().admit(actor, request.statement().bytes());
        return Chunks.produce(
                host.readers(actor, needsProbe), new Pieces(control.withBlocking(Blocking.ALLOWED), permit));
    }

    private Snapshot readable(QueryControl control) {
        return host.readable(actor, request.target(), control.blocking());
    }

    private ResultWriter open(Snapshot snapshot, QueryControl control) throws IOException {
        return ResultWriter.of(
                request.format(),
                snapshot.query(toEngine(request.statement()), control, vectors),
                request.target(),
                snapshot.commit().id());
    }

    private final class Pieces implements Chunks.Source<Chunk> {
        private final QueryControl control;
        private final Permit permit;
        private final Deadline startBy;
        private @Nullable ResultWriter result;
        private Lease lease = Lease.NONE;
        private boolean exhausted;
        private long pieceBytes;

        Pieces(QueryControl control, Permit permit) {
            this.control = control.withMemoryPool(bytes -> permit.resize(bytes + pieceBytes));
            this.permit = permit;
            this.startBy = Deadline.after(control.timeout());
        }

        @Override
        public Chunk next() throws IOException {
            Chunk piece = result == null ? first() : result.next();
            exhausted = piece.last();
            return piece;
        }

        private Chunk first() throws IOException {
            if (startBy.hasPassed()) {
                throw new GraphException(
                        ErrorCode.OVERLOADED, "no thread was free within query_timeout_seconds; retry shortly");
            }
            Snapshot snapshot = readable(control);
            lease = snapshot.pin();
            result = open(snapshot, control);
            Chunk piece = result.next();
            if (!piece.last()) {
                // What a slow client will keep alive. Nothing has been sent, so a refusal is still a clean one.
                pieceBytes = result.bytesToSend(piece);
                permit.resize(result.memoryBytes() + pieceBytes);
            }
            return piece;
        }

        @Override
        public boolean exhausted() {
            return exhausted;
        }

        @Override
        public void cancel() {
            control.cancel();
        }

        @Override
        public void close() {
            lease.close();
            permit.release();
        }
    }
}
