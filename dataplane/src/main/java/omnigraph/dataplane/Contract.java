package omnigraph.dataplane;

import io.netty.util.AsciiString;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;
import omnigraph.async.Sender;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/** The headers of the OmniGraph HTTP contract that apply to every route. */
final class Contract {
    static final AsciiString HEADER = AsciiString.cached("Omnigraph-Http-Api");
    static final AsciiString VERSION = AsciiString.cached(Release.HTTP_CONTRACT);

    static final AsciiString LAST_EVENT_ID = AsciiString.cached("Last-Event-ID");
    private static final AsciiString IF_ACTOR = AsciiString.cached("Omnigraph-If-Actor");

    private static final AsciiString IF_COMMIT = AsciiString.cached("Omnigraph-If-Graph-Commit");
    private static final AsciiString IDEMPOTENCY_KEY = AsciiString.cached("Idempotency-Key");

    private static final Pattern COMMIT_ID = Pattern.compile("[0-9A-Za-z]+");

    /** Ends the path of a conditional write, so that a server that knows no conditions cannot run one regardless. */
    static final String CONDITIONAL = "/if-graph-commit";

    private Contract() {}

    static void check(HttpServerRequest request, @Nullable String actor) {
        MultiMap headers = request.headers();
        checkCaller(headers, actor);
        boolean isConditional = request.method().equals(HttpMethod.POST)
                && String.valueOf(request.path()).endsWith(CONDITIONAL);
        if (headers.contains(IF_COMMIT) != isConditional) {
            throw GraphException.invalidInput("the header %s goes with the routes that end in %s, and only with them"
                    .formatted(IF_COMMIT, CONDITIONAL));
        }
    }

    /** A gRPC method has one name, so there the header alone makes a write conditional. */
    static void checkGrpc(MultiMap headers, @Nullable String actor, boolean isWrite) {
        checkCaller(headers, actor);
        if (headers.contains(IF_COMMIT) && !isWrite) {
            throw GraphException.invalidInput("the header %s goes only with DoPut".formatted(IF_COMMIT));
        }
    }

    private static void checkCaller(MultiMap headers, @Nullable String actor) {
        if (headers.contains(HEADER) && !headers.getAll(HEADER).equals(List.of(Release.HTTP_CONTRACT))) {
            throw new GraphException(
                    ErrorCode.API_CONTRACT_MISMATCH,
                    "this server speaks contract %s: send '%s: %1$s' once, or leave it out".formatted(VERSION, HEADER));
        }
        if (headers.contains(IF_ACTOR)) {
            checkActor(headers.getAll(IF_ACTOR), actor);
        }
    }

    static Sender sender(MultiMap headers, @Nullable String actor) {
        String commit = commitId(headers, IF_COMMIT);
        String key = atMostOnce(headers, IDEMPOTENCY_KEY);
        // The IETF's draft puts the key in quotes, and most clients do not.
        boolean isQuoted = key != null && key.length() > 1 && key.startsWith("\"") && key.endsWith("\"");
        return new Sender(actor, key != null && isQuoted ? key.substring(1, key.length() - 1) : key, commit);
    }

    static @Nullable String commitId(MultiMap headers, AsciiString name) {
        String commit = atMostOnce(headers, name);
        if (commit != null && !COMMIT_ID.matcher(commit).matches()) {
            throw GraphException.invalidInput(name + " takes one commit id, without quotes");
        }
        return commit;
    }

    static @Nullable String atMostOnce(MultiMap headers, AsciiString name) {
        if (!headers.contains(name)) {
            return null;
        }
        List<String> values = headers.getAll(name);
        if (values.size() > 1) {
            throw GraphException.invalidInput(name + " must appear only once");
        }
        return asUtf8(values.getFirst());
    }

    /** Header bytes arrive as Latin-1. Mending bad ones would make different values equal. */
    private static String asUtf8(String header) {
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(StandardCharsets.ISO_8859_1.encode(header))
                    .toString();
        } catch (CharacterCodingException _) {
            throw GraphException.invalidInput("a header's value is not UTF-8");
        }
    }

    private static void checkActor(List<String> asserted, @Nullable String actor) {
        String name = asUtf8(asserted.getFirst());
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
