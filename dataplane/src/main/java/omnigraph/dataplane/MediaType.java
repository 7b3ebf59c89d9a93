package omnigraph.dataplane;

import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpHeaders;
import java.util.List;
import java.util.Locale;
import omnigraph.async.wire.ResultFormat;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;

/** What a route takes as its body. A request that names no type is taken at its word. */
record MediaType(List<String> accepted, String curlFlags) {
    /** No web page can send this type unasked, which open mode relies on. */
    static final MediaType JSON = new MediaType(List.of("application/json"), "-H 'Content-Type: application/json'");

    /** Also what {@code curl -d} calls its body. */
    static final MediaType LENIENT_JSON =
            new MediaType(List.of("application/json", "application/x-www-form-urlencoded"), JSON.curlFlags);

    /** Not curl's default, because {@code curl -d @file} drops the line ends. */
    static final MediaType NDJSON = new MediaType(
            List.of("application/x-ndjson", "application/jsonl"),
            "-H 'Content-Type: application/x-ndjson' --data-binary @FILE");

    static final MediaType CSV = new MediaType(
            List.of("text/csv", "text/tab-separated-values"), "-H 'Content-Type: text/csv' --data-binary @FILE");

    static final MediaType ARROW = new MediaType(
            List.of(ResultFormat.ARROW_MEDIA_TYPE),
            "-H 'Content-Type: " + ResultFormat.ARROW_MEDIA_TYPE + "' --data-binary @FILE");

    void check(MultiMap headers) {
        String type = headers.get(HttpHeaders.CONTENT_TYPE);
        if (type != null && !accepted.contains(type) && !accepted.contains(withoutParameters(type))) {
            throw new GraphException(
                    ErrorCode.UNSUPPORTED_MEDIA_TYPE,
                    "this route takes %s, not %s; with curl, use %s".formatted(accepted.getFirst(), type, curlFlags));
        }
        String encoding = headers.get(HttpHeaders.CONTENT_ENCODING);
        if (encoding != null && !encoding.equalsIgnoreCase("identity")) {
            throw new GraphException(
                    ErrorCode.UNSUPPORTED_MEDIA_TYPE, "send the body as it is, without Content-Encoding: " + encoding);
        }
    }

    /** Whether the request's Accept names this very type, and does not rule it out. */
    static boolean isAskedFor(String type, MultiMap headers) {
        // A loop, since every query comes through here.
        for (String list : headers.getAll(HttpHeaders.ACCEPT)) {
            for (String range : list.split(",", -1)) {
                if (withoutParameters(range).equals(type) && !range.matches(".*;\\s*q=0(\\.0*)?\\s*")) {
                    return true;
                }
            }
        }
        return false;
    }

    private static String withoutParameters(String type) {
        int end = type.indexOf(';');
        return (end < 0 ? type : type.substring(0, end)).strip().toLowerCase(Locale.ROOT);
    }
}
