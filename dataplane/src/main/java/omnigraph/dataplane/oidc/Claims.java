package omnigraph.dataplane.oidc;

import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;

/** Checks what a well-signed token says. */
final class Claims {
    /** So that a token fresh from an issuer whose clock is ahead of ours works at once. */
    private static final Duration CLOCK_SKEW = Duration.ofSeconds(30);

    private Claims() {}

    static Identity identify(JsonObject claims, Issuer issuer, SigningKey key) {
        if (!issuer.url().equals(claims.getValue("iss"))) {
            throw refusal("its 'iss' is not '" + issuer.url() + "'");
        }
        Object audience = claims.getValue("aud");
        if (!(audience instanceof JsonArray many
                ? many.contains(issuer.audience())
                : issuer.audience().equals(audience))) {
            throw refusal("its 'aud' does not hold '" + issuer.audience() + "'");
        }
        long now = System.currentTimeMillis();
        long expiry = millis(claims, "exp");
        if (expiry <= now) {
            throw refusal("it has expired");
        }
        if (claims.containsKey("nbf") && millis(claims, "nbf") > now + CLOCK_SKEW.toMillis()) {
            throw refusal("its 'nbf' is in the future");
        }
        if (!(claims.getValue("sub") instanceof String subject) || subject.isBlank()) {
            throw refusal("it has no 'sub'");
        }
        String client = claims.getValue("client_id", claims.getValue("azp")) instanceof String id ? id : null;
        return new Identity(JwtVerifier.ACTOR_PREFIX + subject, client, expiry, key);
    }

    static GraphException refusal(String reason) {
        return new GraphException(ErrorCode.UNAUTHENTICATED, "the bearer token is not valid: " + reason);
    }

    private static long millis(JsonObject claims, String name) {
        if (!(claims.getValue(name) instanceof Number seconds)) {
            throw refusal("it has no number '" + name + "'");
        }
        return (long) (seconds.doubleValue() * 1000);
    }
}
