package omnigraph.dataplane;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.net.UrlEscapers;
import io.netty.handler.codec.http.QueryStringEncoder;
import java.security.MessageDigest;
import java.time.InstantSource;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/**
 * Makes and checks signed URLs. It keeps no record of them, so any server with the key accepts one. No message ever
 * holds a key or a signature.
 */
final class UrlSigner {
    static final String KEYS = "OMNIGRAPH_SERVER_URL_SIGNING_KEYS";
    static final String PATH = "/blob/signed";
    static final UrlSigner NONE = of("", InstantSource.system());

    private static final int MIN_KEY_CHARS = 32;
    private static final String PURPOSE = "omnigraph blob url";
    private static final String SIGNATURE = "signature";
    private static final List<String> SIGNED =
            List.of("entity", "type", "id", "property", "snapshot", "branch", "actor", "expires");
    private static final String[] PARAMETERS =
            Stream.concat(SIGNED.stream(), Stream.of(SIGNATURE)).toArray(String[]::new);

    /** The first signs. */
    private final List<HashFunction> keys;

    private final InstantSource clock;

    private UrlSigner(List<HashFunction> keys, InstantSource clock) {
        this.keys = keys;
        this.clock = clock;
    }

    /** {@code keys} has commas between them. */
    static UrlSigner of(String keys, InstantSource clock) {
        List<String> each = Splitter.on(',').trimResults().omitEmptyStrings().splitToList(keys);
        if (each.stream().anyMatch(key -> key.length() < MIN_KEY_CHARS)) {
            throw GraphException.invalidInput(
                    "each key in %s needs at least %d characters; make one with `openssl rand -hex 32`"
                            .formatted(KEYS, MIN_KEY_CHARS));
        }
        return new UrlSigner(
                each.stream()
                        .map(key -> Hashing.hmacSha256(key.getBytes(UTF_8)))
                        .toList(),
                clock);
    }

    /** Whether the path is that of a signed URL, which needs no other credential. */
    static boolean covers(String path) {
        return path.endsWith(PATH)
                && path.startsWith(Pipeline.GRAPHS)
                && path.indexOf('/', Pipeline.GRAPHS.length()) == path.length() - PATH.length();
    }

    long nowSeconds() {
        return clock.instant().getEpochSecond();
    }

    /** A path and query. The host is left to the caller, who alone knows what lies between it and the server. */
    String sign(BlobGrant grant) {
        if (keys.isEmpty()) {
            throw GraphException.invalidInput("this server signs no URLs; start it with a key in " + KEYS);
        }
        Map<String, String> parameters = grant.parameters();
        var url = new QueryStringEncoder(
                Pipeline.GRAPHS + UrlEscapers.urlPathSegmentEscaper().escape(grant.graph()) + PATH);
        parameters.forEach(url::addParam);
        url.addParam(SIGNATURE, signature(keys.getFirst(), grant.graph(), parameters));
        return url.toString();
    }

    BlobGrant verify(Exchange exchange) {
        String graph = exchange.graphId();
        Map<String, String> given = exchange.parameters(PARAMETERS);
        if (!isSigned(graph, given)) {
            throw refuse(exchange, "the URL's signature is not valid");
        }
        BlobGrant grant = BlobGrant.of(graph, given);
        if (nowSeconds() >= grant.expires()) {
            throw refuse(exchange, "the signed URL has expired");
        }
        return grant;
    }

    private boolean isSigned(String graph, Map<String, String> given) {
        byte[] presented = given.getOrDefault(SIGNATURE, "").getBytes(UTF_8);
        return keys.stream()
                .anyMatch(key ->
                        MessageDigest.isEqual(signature(key, graph, given).getBytes(UTF_8), presented));
    }

    private static String signature(HashFunction key, String graph, Map<String, String> parameters) {
        Hasher message = key.newHasher();
        add(message, PURPOSE);
        add(message, graph);
        SIGNED.forEach(name -> add(message, parameters.get(name)));
        return Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString(message.hash().asBytes());
    }

    /** With its length, so that no text can pass from one field to the next. */
    private static void add(Hasher message, @Nullable String field) {
        if (field == null) {
            message.putInt(-1);
        } else {
            byte[] bytes = field.getBytes(UTF_8);
            message.putInt(bytes.length).putBytes(bytes);
        }
    }

    private static GraphException refuse(Exchange exchange, String message) {
        exchange.response().putHeader("WWW-Authenticate", "Bearer error=\"invalid_token\"");
        return new GraphException(ErrorCode.UNAUTHENTICATED, message);
    }
}
