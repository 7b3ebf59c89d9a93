package omnigraph.dataplane;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.security.MessageDigest;
import java.util.List;
import java.util.StringJoiner;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.dataplane.oidc.Identity;
import omnigraph.dataplane.oidc.Issuer;
import omnigraph.dataplane.oidc.JwtVerifier;
import org.jspecify.annotations.Nullable;

/** Finds the identity of each request on one connection, and remembers the last credential that it verified. */
final class Authenticator {
    private static final String SCHEME = "Bearer ";

    private final Credentials credentials;
    private final @Nullable JwtVerifier jwts;
    private byte[] verified = {};
    private @Nullable Identity verifiedIdentity;

    /** Sends a request back to the {@link Entrance}, to wait while its token is verified off the event loop. */
    static final class Unverified extends RuntimeException {
        private static final long serialVersionUID = 1;

        final transient Uni<Identity> verification;

        private Unverified(Uni<Identity> verification) {
            super(null, null, false, false);
            this.verification = verification;
        }
    }

    Authenticator(Credentials credentials, @Nullable JwtVerifier jwts) {
        this.credentials = credentials;
        this.jwts = jwts;
    }

    UrlSigner signer() {
        return credentials.signer();
    }

    /** Null in open mode. */
    @Nullable
    Identity identify(HttpServerRequest request) {
        if (credentials.isOpen()) {
            return null;
        }
        List<String> headers = request.headers().getAll(HttpHeaders.AUTHORIZATION);
        if (headers.size() != 1) {
            throw refuse(request, false, "send one header 'Authorization: Bearer TOKEN'");
        }
        String header = headers.getFirst();
        byte[] presented = header.getBytes(ISO_8859_1);
        // In constant time even here, since a proxy sends many clients' requests down one connection.
        if (verifiedIdentity == null || !MessageDigest.isEqual(presented, verified) || !verifiedIdentity.holds()) {
            verifiedIdentity = verify(request, header);
            verified = presented;
        }
        return verifiedIdentity;
    }

    /** Tells the client how to get a token, and whether it was the one it sent that failed. */
    void challenge(HttpServerRequest request, boolean tokenRefused) {
        var challenge = new StringJoiner(", ", "Bearer ", "").setEmptyValue("Bearer");
        if (tokenRefused) {
            challenge.add("error=\"invalid_token\"");
        }
        Issuer issuer = credentials.issuer();
        if (issuer != null) {
            challenge.add("resource_metadata=\"" + new ResourceMetadata(issuer).url(request) + '"');
        }
        request.response().putHeader("WWW-Authenticate", challenge.toString());
    }

    private Identity verify(HttpServerRequest request, String header) {
        if (!header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            throw refuse(request, false, "the Authorization header must have the form 'Bearer TOKEN'");
        }
        String token = header.substring(SCHEME.length()).strip();
        // No static token is ever among the known JWTs, so looking there first changes only the cost.
        Identity known = jwts == null ? null : jwts.known(token);
        if (known != null) {
            return known;
        }
        String actor = credentials.actorOf(token);
        if (actor != null) {
            return Identity.permanent(actor);
        }
        if (jwts == null || !JwtVerifier.hasShape(token)) {
            throw refuse(request, true, "the bearer token is not valid");
        }
        throw new Unverified(jwts.verify(token));
    }

    private GraphException refuse(HttpServerRequest request, boolean tokenRefused, String message) {
        challenge(request, tokenRefused);
        return new GraphException(ErrorCode.UNAUTHENTICATED, message);
    }
}
