package omnigraph.dataplane;

import io.netty.util.AsciiString;
import io.vertx.core.MultiMap;
import java.nio.charset.StandardCharsets;
import java.util.List;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/** The headers of the OmniGraph HTTP contract that apply to every route. */
final class Contract {
    static final AsciiString HEADER = AsciiString.cached("Omnigraph-Http-Api");
    static final AsciiString VERSION = AsciiString.cached(Release.HTTP_CONTRACT);

    private static final AsciiString IF_ACTOR = AsciiString.cached("Omnigraph-If-Actor");

    /** A client that sends one relies on it, so running the request regardless would be worse than refusing. */
    private static final List<AsciiString> UNSUPPORTED =
            List.of(AsciiString.cached("Idempotency-Key"), AsciiString.cached("Omnigraph-If-Graph-Commit"));

    private Contract() {}

    static void check(MultiMap headers, @Nullable String actor) {
        if (headers.contains(HEADER) && !headers.getAll(HEADER).equals(List.of(Release.HTTP_CONTRACT))) {
            throw new GraphException(
                    ErrorCode.API_CONTRACT_MISMATCH,
                    "this server speaks contract %s: send '%s: %1$s' once, or leave it out".formatted(VERSION, HEADER));
        }
        if (headers.contains(IF_ACTOR)) {
            checkActor(headers.getAll(IF_ACTOR), actor);
        }
        for (AsciiString header : UNSUPPORTED) {
            if (headers.contains(header)) {
                throw GraphException.invalidInput(
                        "this server cannot honour the header " + header + ", so it did not run the request");
            }
        }
    }

    private static void checkActor(List<String> asserted, @Nullable String actor) {
        // Header bytes arrive as Latin-1, and names are UTF-8.
        String name = new String(asserted.getFirst().getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
        if (asserted.size() > 1 || name.isEmpty() || !name.strip().equals(name)) {
            throw GraphException.invalidInput(IF_ACTOR + " must appear once and name one actor");
        }
        if (!name.equals(actor)) {
            String caller = actor == null ? "has no actor" : "is from '" + actor + "'";
            throw new GraphException(
                    ErrorCode.ACTOR_MISMATCH, IF_ACTOR + " names '" + name + "', but the request " + caller);
        }
    }
}
