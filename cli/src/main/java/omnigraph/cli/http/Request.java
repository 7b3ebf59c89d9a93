package omnigraph.cli.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import omnigraph.compiler.error.GraphException;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.jspecify.annotations.Nullable;

/** One request, built step by step. A parameter or header whose value is null is left out. */
public final class Request {
    final String method;
    final boolean writes;
    final Map<String, String> headers = new LinkedHashMap<>();
    private final String path;
    private final StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");

    @Nullable
    HttpEntity body;

    @Nullable
    Duration patience;

    private Request(String method, String path, boolean writes) {
        this.method = method;
        this.path = path;
        this.writes = writes;
    }

    /** One that changes nothing. {@code path} follows the endpoint's URL, and is {@link #escape escaped} already. */
    public static Request read(String method, String path) {
        return new Request(method, path, false);
    }

    public static Request write(String method, String path) {
        return new Request(method, path, true);
    }

    /** Makes any text one segment of a path, or one value of a query. */
    public static String escape(String text) {
        String escaped = URLEncoder.encode(text, UTF_8).replace("+", "%20");
        return escaped.matches("\\.\\.?") ? escaped.replace(".", "%2E") : escaped;
    }

    public Request parameter(String name, @Nullable Object value) {
        if (value != null) {
            query.add(name + "=" + escape(value.toString()));
        }
        return this;
    }

    /** The value travels as UTF-8. One that HTTP would alter is refused. */
    public Request header(String name, @Nullable String value) {
        if (value != null) {
            if (!value.strip().equals(value) || value.chars().anyMatch(Character::isISOControl)) {
                throw GraphException.invalidInput(
                        "the value for %s has a control character, or space at an end".formatted(name));
            }
            headers.put(name, new String(value.getBytes(UTF_8), ISO_8859_1));
        }
        return this;
    }

    public Request json(byte[] text) {
        return body(text, "application/json");
    }

    public Request body(byte[] bytes, String mediaType) {
        body = new ByteArrayEntity(bytes, null);
        return header("Content-Type", mediaType);
    }

    /** Read only once the server has agreed to take it. {@code length} is negative if it is unknown. */
    public Request body(InputStream bytes, long length, @Nullable String mediaType) {
        body = new Upload(bytes, length);
        return header("Content-Type", mediaType).header("Expect", "100-continue");
    }

    /** How long the server may be silent, instead of the usual. */
    public Request waitingAtMost(Duration silence) {
        patience = silence;
        return this;
    }

    URI at(URI endpoint) {
        return URI.create(endpoint + path + query);
    }
}
