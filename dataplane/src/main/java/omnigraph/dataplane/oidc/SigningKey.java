package omnigraph.dataplane.oidc;

import io.vertx.core.Vertx;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.auth.JWTOptions;
import io.vertx.ext.auth.User;
import io.vertx.ext.auth.authentication.TokenCredentials;
import io.vertx.ext.auth.impl.jose.JWK;
import io.vertx.ext.auth.jwt.JWTAuth;
import io.vertx.ext.auth.jwt.JWTAuthOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One public key of the issuer. The tokens that it verified hold only while it is in the key set. */
final class SigningKey {
    /** By curve, or else by type of key. None is symmetric: a key set is public, so anyone could sign with that. */
    private static final Map<String, List<String>> ALGORITHMS = Map.of(
            "RSA", List.of("RS256", "RS384", "RS512", "PS256", "PS384", "PS512"),
            "EC P-256", List.of("ES256"),
            "EC P-384", List.of("ES384"),
            "EC P-521", List.of("ES512"),
            "OKP Ed25519", List.of("EdDSA"));

    private static final List<String> PUBLIC_FIELDS = List.of("kty", "crv", "n", "e", "x", "y");

    private final JsonObject published;
    private final Map<String, JWTAuth> byAlgorithm = new HashMap<>();
    private volatile boolean withdrawn;

    private SigningKey(Vertx vertx, JsonObject published) {
        this.published = published;
        for (String algorithm : algorithmsOf(published)) {
            var key = new JsonObject().put("alg", algorithm);
            PUBLIC_FIELDS.stream()
                    .filter(published::containsKey)
                    .forEach(name -> key.put(name, published.getValue(name)));
            // Given a key that it cannot read, JWTAuth only logs, and then accepts unsigned tokens. This throws.
            var _ = new JWK(key);
            // Claims checks the times, since it must also tell how long they hold.
            var options = new JWTAuthOptions().addJwk(key).setJWTOptions(new JWTOptions().setIgnoreExpiration(true));
            byAlgorithm.put(algorithm, JWTAuth.create(vertx, options));
        }
    }

    /** Empty for a key that cannot verify tokens, such as one for encryption. */
    static Optional<SigningKey> of(Vertx vertx, JsonObject published) {
        return algorithmsOf(published).isEmpty() ? Optional.empty() : Optional.of(new SigningKey(vertx, published));
    }

    static boolean isAccepted(String algorithm) {
        return ALGORITHMS.values().stream().anyMatch(family -> family.contains(algorithm));
    }

    JsonObject published() {
        return published;
    }

    boolean hasId(String id) {
        return id.equals(published.getValue("kid"));
    }

    /** The claims of a token that this key signed, else null. */
    @Nullable
    JsonObject claimsOf(String token, String algorithm) {
        JWTAuth verifier = byAlgorithm.get(algorithm);
        User user = verifier == null
                ? null
                : verifier.authenticate(new TokenCredentials(token)).result();
        return user == null ? null : user.attributes().getJsonObject("accessToken");
    }

    void withdraw() {
        withdrawn = true;
    }

    boolean isWithdrawn() {
        return withdrawn;
    }

    private static List<String> algorithmsOf(JsonObject key) {
        String kind = key.getValue("kty") + (key.containsKey("crv") ? " " + key.getValue("crv") : "");
        return ALGORITHMS.getOrDefault(kind, List.of()).stream()
                .filter(algorithm -> algorithm.equals(key.getValue("alg", algorithm)))
                .filter(_ -> "sig".equals(key.getValue("use", "sig")))
                .toList();
    }
}
