package omnigraph.cli.stdio;

import com.google.common.primitives.Bytes;
import io.smallrye.mutiny.Uni;
import java.io.IOException;
import omnigraph.async.wire.Json;
import omnigraph.cli.http.Connection;
import omnigraph.cli.http.Refusal;
import omnigraph.cli.http.Request;
import omnigraph.cli.http.Response;
import omnigraph.compiler.error.GraphException;
import omnigraph.mcp.Reply;
import omnigraph.mcp.Scope;
import omnigraph.mcp.Step;
import org.jspecify.annotations.Nullable;

/**
 * Passes calls to a server's {@code /mcp} as they came, once each.
 *
 * @param actor whose the token must be
 */
public record Relay(
        Connection server, Scope scope, @Nullable String actor) implements Backend {
    @Override
    public Uni<byte[]> call(Step.Call call, byte[] message) {
        return post(call.reply(), call.writes(), message);
    }

    @Override
    public Uni<byte[]> health(Reply reply, byte[] message) {
        return post(reply, false, message);
    }

    private Uni<byte[]> post(Reply reply, boolean writes, byte[] message) {
        return Uni.createFrom().emitter(result -> {
            Thread sender = Thread.startVirtualThread(() -> {
                try {
                    result.complete(exchange(reply, request(writes, message)));
                } catch (RuntimeException | Error failure) {
                    if (!Thread.currentThread().isInterrupted()) {
                        result.fail(failure);
                    }
                }
            });
            // This closes a virtual thread's socket, which is what stops a read on the server.
            result.onTermination(sender::interrupt);
        });
    }

    private Request request(boolean writes, byte[] message) {
        return (writes ? Request.write("POST", "/mcp") : Request.read("POST", "/mcp"))
                .parameter("graph", scope.graph())
                .parameter("read_only", scope.readOnly())
                .header("Accept", "application/json, text/event-stream")
                .header("Omnigraph-If-Actor", actor)
                .json(message);
    }

    private byte[] exchange(Reply reply, Request request) {
        try (Response response = server.send(request)) {
            byte[] body = response.readAllBytes();
            if (response.status() == 200 && answers(reply, body)) {
                return body;
            }
            Refusal refusal = Refusal.of(body);
            if (refusal == null) {
                throw server.foreign(request, response);
            }
            return reply.refusal(response.status(), String.valueOf(refusal.getMessage()), body)
                    .toJson();
        } catch (IOException e) {
            throw server.lost(request, e);
        }
    }

    /** A proxy's page must never reach standard output. */
    private static boolean answers(Reply reply, byte[] body) {
        try {
            return !Bytes.contains(body, (byte) '\n')
                    && reply.id().equals(Json.parseObject(body, "the response").get("id"));
        } catch (GraphException _) {
            return false;
        }
    }
}
