package omnigraph.mcp;

import io.smallrye.mutiny.Uni;
import omnigraph.async.wire.Wire;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/** What a door has to do about one message. A response is a whole JSON-RPC message. */
public sealed interface Step {
    /** Gets no response. It may withdraw the request that has this id. */
    record Notice(@Nullable Object withdrawnId) implements Step {}

    /** Not a message of the protocol. */
    record Malformed(Wire response) implements Step {}

    /** Needs no graph. {@code name} is one of few, so it can label a metric. */
    record Answer(String name, Wire response) implements Step {}

    /** Its arguments are wrong, whatever the graph. */
    record Refusal(Reply reply, GraphException cause) implements Step {}

    /** Asks whichever process holds the graphs what it says of itself. */
    record Health(Reply reply) implements Step {}

    /** Asks for the graphs that the caller may use, which only a server knows. */
    record Discovery(Reply reply) implements Step {}

    /** May be run again after a failure that had no effect. */
    record Call(Reply reply, String graph, boolean writes, Work work) implements Step {
        /** Gives the response. A failure is for the door to log, and to send as {@link Reply#refusal}. */
        public Uni<Wire> run(Visit visit) {
            return new Patience(visit.limits(), writes)
                    .await(() -> work.run(visit))
                    .onFailure()
                    .transform(failure -> Conflicts.fit(failure, visit.limits()))
                    .map(reply::success);
        }
    }
}
