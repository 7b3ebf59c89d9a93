package omnigraph.dataplane.oidc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonObject;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import omnigraph.admission.Limit;
import omnigraph.async.Engine;
import omnigraph.async.Tasks;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/** Turns tokens into identities. No method but {@link #start} blocks. */
public final class JwtVerifier implements AutoCloseable {
    /** Begins the actor of every JWT, and of nothing else. */
    public static final String ACTOR_PREFIX = "principal:";

    private final Issuer issuer;
    private final KeyRing ring;
    private final Executor workers;
    private final Cache<HashCode, Identity> verified;

    /** The unverified first part of a token, which only chooses among the issuer's keys. */
    private record Header(String algorithm, @Nullable String keyId) {
        static Header of(String token) {
            JsonObject fields;
            try {
                fields = new JsonObject(
                        Buffer.buffer(Base64.getUrlDecoder().decode(token.substring(0, token.indexOf('.')))));
            } catch (RuntimeException malformed) {
                throw Claims.refusal("it is not a JWT");
            }
            if (!(fields.getValue("alg") instanceof String algorithm) || !SigningKey.isAccepted(algorithm)) {
                throw Claims.refusal("its 'alg' is not one of RSA, ECDSA or EdDSA");
            }
            if (fields.containsKey("crit")) {
                throw Claims.refusal("it needs an extension ('crit')");
            }
            return new Header(algorithm, fields.getValue("kid") instanceof String id ? id : null);
        }
    }

    public JwtVerifier(Vertx vertx, Issuer issuer, Engine engine) {
        this.issuer = issuer;
        ring = new KeyRing(vertx, issuer, engine.limits());
        // All unproven callers are one actor to the pool, so a flood of bad tokens takes only one share of it.
        workers = engine.io().shareOf(ACTOR_PREFIX);
        verified = Caffeine.newBuilder()
                .maximumSize(engine.limits().get(Limit.OIDC_CACHED_TOKENS))
                .build();
    }

    public void start() {
        ring.start();
    }

    /** Whether it has the three parts of a signed JWT. */
    public static boolean hasShape(String token) {
        return token.chars().filter(c -> c == '.').count() == 2 && !token.endsWith(".");
    }

    /** Null if the token must first be verified. */
    public @Nullable Identity known(String token) {
        Identity identity = verified.getIfPresent(hash(token));
        return identity != null && identity.holds() ? identity : null;
    }

    /** Fails with UNAUTHENTICATED, or with ISSUER_UNAVAILABLE if only the issuer could tell and it does not answer. */
    public Uni<Identity> verify(String token) {
        return Tasks.run(workers, () -> withKnownKeys(token))
                .chain(found -> found.isPresent() ? Uni.createFrom().item(found.get()) : withNewKeys(token))
                .invoke(identity -> verified.put(hash(token), identity));
    }

    @Override
    public void close() {
        ring.close();
    }

    private Uni<Identity> withNewKeys(String token) {
        return Uni.createFrom()
                .completionStage(ring::askForNewKeys)
                .chain(() -> Tasks.run(workers, () -> withKnownKeys(token).orElseThrow(this::unknownKey)));
    }

    /** Empty if its key may be one that is not known yet. */
    private Optional<Identity> withKnownKeys(String token) {
        Header header = Header.of(token);
        String id = header.keyId();
        List<SigningKey> candidates =
                ring.keys().stream().filter(key -> id == null || key.hasId(id)).toList();
        for (SigningKey key : candidates) {
            JsonObject claims = key.claimsOf(token, header.algorithm());
            if (claims != null) {
                return Optional.of(Claims.identify(claims, issuer, key));
            }
        }
        if (id != null && !candidates.isEmpty()) {
            throw Claims.refusal("its signature is wrong");
        }
        return Optional.empty();
    }

    private GraphException unknownKey() {
        return ring.isStale()
                ? new GraphException(
                        ErrorCode.ISSUER_UNAVAILABLE,
                        "the token's key is not known, and the issuer's keys cannot be fetched")
                : Claims.refusal("no key of the issuer signed it");
    }

    private static HashCode hash(String token) {
        return Hashing.sha256().hashBytes(token.getBytes(ISO_8859_1));
    }
}
