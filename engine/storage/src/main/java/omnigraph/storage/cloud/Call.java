package omnigraph.storage.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import omnigraph.storage.cloud.Traffic.Operation;
import org.jspecify.annotations.Nullable;

/** A request before it is addressed and signed. Header names are in lower case. */
final class Call {
    final Operation operation;
    final String method;
    /** The object, or the prefix that a request to the bucket is about. */
    final String key;

    final SortedMap<String, String> query = new TreeMap<>();
    final SortedMap<String, String> headers = new TreeMap<>();

    @Nullable
    Body body;

    /** Where the content of a successful answer goes, if not into the answer. */
    @Nullable
    ByteBuffer target;

    private boolean toBucket;

    Call(Operation operation, String method, String key) {
        this.operation = operation;
        this.method = method;
        this.key = key;
    }

    Call toBucket() {
        toBucket = true;
        return this;
    }

    Call query(String name, String value) {
        if (!value.isEmpty()) {
            query.put(name, value);
        }
        return this;
    }

    /** A query parameter that has no value. */
    Call action(String name) {
        query.put(name, "");
        return this;
    }

    Call header(String name, String value) {
        headers.put(name, value);
        return this;
    }

    Call body(Body content) {
        body = content;
        return this;
    }

    Call xml(String document) {
        return header("content-type", "application/xml").body(Body.of(document.getBytes(UTF_8)));
    }

    Call into(ByteBuffer buffer) {
        target = buffer;
        return this;
    }

    boolean changesAnything() {
        return !method.equals("GET") && !method.equals("HEAD");
    }

    /** What follows the bucket's address. */
    String pathAndQuery() {
        return (toBucket ? "" : "/" + encode(key).replace("%2F", "/")) + (query.isEmpty() ? "" : "?" + encode(query));
    }

    static String encode(Map<String, String> parameters) {
        return parameters.entrySet().stream()
                .map(parameter -> parameter.getKey() + "=" + encode(parameter.getValue()))
                .collect(joining("&"));
    }

    /** Leaves only the unreserved characters of RFC 3986, as signatures require. */
    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8)
                .replace("+", "%20")
                .replace("*", "%2A")
                .replace("%7E", "~");
    }
}
