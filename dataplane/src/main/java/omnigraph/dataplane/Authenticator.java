package omnigraph.dataplane;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.security.MessageDigest;
import java.util.List;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/** Finds the actor of each request on one connection, and remembers the last credential that it verified. */
final class Authenticator {
    private static final String SCHEME = "Bearer ";

    private final Credentials credentials;
    private byte[] verified = {};
    private @Nullable String verifiedActor;

    Authenticator(Credentials credentials) {
        this.credentials = credentials;
    }

    /** Null in open mode. */
    @Nullable
    String actorOf(HttpServerRequest request) {
        if (credentials.isOpen()) {
            return null;
        }
        List<String> headers = request.headers().getAll(HttpHeaders.AUTHORIZATION);
        if (headers.size() != 1) {
            throw refuse(request, "Bearer", "send one header 'Authorization: Bearer TOKEN'");
        }
        String header = headers.getFirst();
        byte[] presented = header.getBytes(ISO_8859_1);
        // In constant time even here, since a proxy sends many clients' requests down one connection.
        if (verifiedActor == null || !MessageDigest.isEqual(presented, verified)) {
            verifiedActor = verify(request, header);
            verified = presented;
        }
        return verifiedActor;
    }

    private String verify(HttpServerRequest request, String header) {
        if (!header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            throw refuse(request, "Bearer", "the Authorization header must have the form 'Bearer TOKEN'");
        }
        String actor = credentials.actorOf(header.substring(SCHEME.length()).strip());
        if (actor == null) {
            throw refuse(request, "Bearer error=\"invalid_token\"", "the bearer token is not valid");
        }
        return actor;
    }

    private static GraphException refuse(HttpServerRequest request, String challenge, String message) {
        request.response().putHeader("WWW-Authenticate", challenge);
        return new GraphException(ErrorCode.UNAUTHENTICATED, message);
    }
}
