package omnigraph.dataplane;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import omnigraph.async.wire.Json;
import omnigraph.compiler.error.GraphException;
import omnigraph.dataplane.oidc.Issuer;
import omnigraph.dataplane.oidc.JwtVerifier;
import org.jspecify.annotations.Nullable;

/** What a server accepts: static tokens, kept only as hashes, JWTs and signed URLs. No message ever holds a token. */
public final class Credentials {
    /** Open mode: nobody is asked who they are. */
    public static final Credentials NONE = new Credentials(List.of(), null, UrlSigner.NONE);

    private static final String TOKEN = "OMNIGRAPH_SERVER_BEARER_TOKEN";
    private static final String TOKENS_JSON = "OMNIGRAPH_SERVER_BEARER_TOKENS_JSON";
    private static final String TOKENS_FILE = "OMNIGRAPH_SERVER_BEARER_TOKENS_FILE";
    private static final String UNAUTHENTICATED = "OMNIGRAPH_UNAUTHENTICATED";
    private static final String DEFAULT_ACTOR = "default";

    @SuppressWarnings("ArrayRecordComponent") // Compared only in constant time.
    private record Token(String actor, byte[] hash) {}

    private final List<Token> tokens;
    private final @Nullable Issuer issuer;
    private final UrlSigner signer;

    private Credentials(List<Token> tokens, @Nullable Issuer issuer, UrlSigner signer) {
        this.tokens = tokens;
        this.issuer = issuer;
        this.signer = signer;
    }

    /** Open mode must be asked for, and applies only if there are no tokens and no issuer. */
    public static Credentials fromEnvironment(
            Map<String, String> environment, boolean unauthenticated, @Nullable Issuer issuer) {
        return bearers(environment, unauthenticated, issuer)
                .with(UrlSigner.of(environment.getOrDefault(UrlSigner.KEYS, ""), InstantSource.system()));
    }

    private static Credentials bearers(
            Map<String, String> environment, boolean unauthenticated, @Nullable Issuer issuer) {
        Map<String, String> tokens = new HashMap<>();
        String file = environment.getOrDefault(TOKENS_FILE, "");
        String json = environment.getOrDefault(TOKENS_JSON, "");
        if (!file.isBlank()) {
            tokens.putAll(parse(read(Path.of(file)), TOKENS_FILE));
        } else if (!json.isBlank()) {
            tokens.putAll(parse(json.getBytes(UTF_8), TOKENS_JSON));
        }
        String single = environment.getOrDefault(TOKEN, "");
        if (!single.isBlank() && tokens.put(DEFAULT_ACTOR, single) != null) {
            throw GraphException.invalidInput(TOKEN + " is for the actor 'default', who already has a token");
        }
        if (issuer != null) {
            return (tokens.isEmpty() ? NONE : tokens(tokens)).with(issuer);
        }
        String open = environment.getOrDefault(UNAUTHENTICATED, "").strip().toLowerCase(Locale.ROOT);
        return tokens.isEmpty() && (unauthenticated || open.equals("1") || open.equals("true")) ? NONE : tokens(tokens);
    }

    public static Credentials tokens(Map<String, String> tokenByActor) {
        if (tokenByActor.isEmpty()) {
            throw GraphException.invalidInput(
                    "no bearer tokens are set. Set %s, %s or %s; or name an issuer with --oidc-issuer; or pass --unauthenticated to let anyone who can connect read and write"
                            .formatted(TOKEN, TOKENS_JSON, TOKENS_FILE));
        }
        List<Token> tokens = new ArrayList<>();
        Map<String, String> actorByToken = new HashMap<>();
        new TreeMap<>(tokenByActor).forEach((actor, padded) -> {
            String token = padded.strip();
            check(actor, token);
            String other = actorByToken.put(token, actor);
            if (other != null) {
                throw GraphException.invalidInput("the actors '" + other + "' and '" + actor + "' have the same token");
            }
            tokens.add(new Token(actor, sha256(token)));
        });
        return new Credentials(List.copyOf(tokens), null, UrlSigner.NONE);
    }

    public Credentials with(Issuer trusted) {
        return new Credentials(tokens, trusted, signer);
    }

    Credentials with(UrlSigner urls) {
        return new Credentials(tokens, issuer, urls);
    }

    UrlSigner signer() {
        return signer;
    }

    public boolean isOpen() {
        return tokens.isEmpty() && issuer == null;
    }

    @Nullable
    Issuer issuer() {
        return issuer;
    }

    List<String> actors() {
        return tokens.stream().map(Token::actor).toList();
    }

    /** Takes the same time whichever token matches, if any does. */
    @Nullable
    String actorOf(String token) {
        byte[] hash = sha256(token);
        String actor = null;
        for (Token known : tokens) {
            if (MessageDigest.isEqual(hash, known.hash())) {
                actor = known.actor();
            }
        }
        return actor;
    }

    private static void check(String actor, String token) {
        if (actor.isEmpty() || !actor.strip().equals(actor)) {
            throw GraphException.invalidInput("the actor name '" + actor + "' is blank or has spaces around it");
        }
        if (actor.startsWith(JwtVerifier.ACTOR_PREFIX)) {
            throw GraphException.invalidInput("the actor '%s' cannot have a token: '%s' is kept for identity providers"
                    .formatted(actor, JwtVerifier.ACTOR_PREFIX));
        }
        if (token.isEmpty() || token.chars().anyMatch(c -> c < ' ' || c > '~')) {
            throw GraphException.invalidInput("the token of '" + actor + "' must be printable ASCII, and not blank");
        }
    }

    private static Map<String, String> parse(byte[] json, String source) {
        var malformed = GraphException.invalidInput(
                source + " must hold a JSON object with one token for each actor, such as {\"reader\": \"TOKEN\"}");
        Map<String, @Nullable Object> object;
        try {
            object = Json.parseObject(json, source);
        } catch (GraphException quotesTheText) {
            throw malformed;
        }
        Map<String, String> tokens = new HashMap<>();
        object.forEach((actor, value) -> {
            if (!(value instanceof String token)) {
                throw malformed;
            }
            tokens.put(actor, token);
        });
        return tokens;
    }

    private static byte[] read(Path file) {
        String place = TOKENS_FILE + " names " + file;
        if (!Files.isRegularFile(file)) {
            throw GraphException.invalidInput(place + ", which is not a regular file");
        }
        try {
            PosixFileAttributeView posix = Files.getFileAttributeView(file, PosixFileAttributeView.class);
            Set<PosixFilePermission> mode =
                    posix == null ? Set.of() : posix.readAttributes().permissions();
            if (mode.contains(PosixFilePermission.GROUP_WRITE) || mode.contains(PosixFilePermission.OTHERS_WRITE)) {
                throw GraphException.invalidInput(place + ", which other users can write; run chmod go-w on it");
            }
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw GraphException.invalidInput(place + ", which cannot be read: " + e);
        }
    }

    private static byte[] sha256(String token) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(token.getBytes(UTF_8));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }
}
