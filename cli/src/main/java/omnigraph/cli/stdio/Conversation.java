package omnigraph.cli.stdio;

import com.google.common.primitives.Ints;
import io.smallrye.mutiny.Uni;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.async.wire.Problem;
import omnigraph.async.wire.Wire;
import omnigraph.dataplane.Release;
import omnigraph.mcp.Protocol;
import omnigraph.mcp.Reply;
import omnigraph.mcp.Scope;
import omnigraph.mcp.Step;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads one client's messages and writes the responses. Calls overlap, and are answered as they end. */
public final class Conversation {
    private static final Logger LOG = LoggerFactory.getLogger(Conversation.class);

    /** With this many messages unanswered, no more are read. */
    private static final int UNANSWERED_MAX = 64;

    private final Protocol protocol = new Protocol(Release.version());
    private final Semaphore room = new Semaphore(UNANSWERED_MAX);
    private final Map<Object, CompletableFuture<byte[]>> reads = new ConcurrentHashMap<>();
    private final Backend backend;
    private final Scope scope;
    private final long lineMaxBytes;

    private volatile @Nullable IOException outputFailure;

    public Conversation(Backend backend, Scope scope, Limits limits) {
        this.backend = backend;
        this.scope = scope;
        this.lineMaxBytes = limits.get(Limit.JSON_BODY_MAX_BYTES);
    }

    /** Returns once the input has ended and all of it is answered. */
    public void hold(InputStream input, OutputStream output) throws IOException, InterruptedException {
        var lines = new Lines(input);
        // A thread of its own, so that no worker waits for a client that does not read.
        try (ExecutorService writer = Executors.newSingleThreadExecutor()) {
            while (lines.advance() && outputFailure == null) {
                room.acquire();
                var _ = take(lines).whenCompleteAsync((response, _) -> write(response, output), writer);
            }
            room.acquire(UNANSWERED_MAX);
        }
        if (outputFailure != null) {
            throw outputFailure;
        }
    }

    /** A message that gets no response gives a cancelled future. */
    private CompletableFuture<byte[]> take(InputStream line) throws IOException {
        byte[] message = line.readNBytes(Ints.saturatedCast(lineMaxBytes + 1));
        Step step = message.length <= lineMaxBytes
                ? protocol.read(message, scope)
                : Protocol.tooLong(new SequenceInputStream(new ByteArrayInputStream(message), line), lineMaxBytes);
        return switch (step) {
            case Step.Notice(var withdrawnId) -> {
                CompletableFuture<byte[]> read = withdrawnId == null ? null : reads.get(withdrawnId);
                if (read != null) {
                    read.cancel(false);
                }
                var none = new CompletableFuture<byte[]>();
                none.cancel(false);
                yield none;
            }
            case Step.Malformed(Wire response) -> ready(response);
            case Step.Answer answer -> ready(answer.response());
            case Step.Refusal(Reply reply, var cause) -> ready(reply.refusal(Problem.of(cause)));
            case Step.Health(Reply reply) -> start(reply, backend.health(reply, message));
            case Step.Discovery _ -> throw new IllegalStateException("a scope of one graph lists no others");
            case Step.Call call -> {
                CompletableFuture<byte[]> response = start(call.reply(), backend.call(call, message));
                if (!call.writes()) {
                    Object id = call.reply().id();
                    reads.put(id, response);
                    var _ = response.whenComplete((_, _) -> reads.remove(id, response));
                }
                yield response;
            }
        };
    }

    private static CompletableFuture<byte[]> ready(Wire response) {
        return CompletableFuture.completedFuture(response.toJson());
    }

    private static CompletableFuture<byte[]> start(Reply reply, Uni<byte[]> response) {
        return response.onFailure()
                .recoverWithItem(failure -> {
                    Problem problem = Problem.of(failure);
                    if (problem.isInternal()) {
                        LOG.error("A call of {} failed", reply.name(), failure);
                    }
                    return reply.refusal(problem).toJson();
                })
                .subscribeAsCompletionStage();
    }

    private void write(byte @Nullable [] response, OutputStream output) {
        try {
            if (response != null && outputFailure == null) {
                output.write(response);
                output.write('\n');
            }
        } catch (IOException e) {
            outputFailure = e;
        } finally {
            room.release();
        }
    }
}
