package omnigraph.dataplane;

import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.util.Set;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;

/** Lets the pages of listed origins call the server. Cookies are never invited: a page sends its token itself. */
record Cors(Set<String> origins) {
    static final String ANY = "*";

    private static final String METHODS = "GET, HEAD, POST, PUT, DELETE";
    private static final String PREFLIGHT_SECONDS = "600";

    boolean admitsEveryPage() {
        return origins.contains(ANY);
    }

    /** Whether the request comes from a listed page, which may then read the answer, be it an error. */
    boolean admit(HttpServerRequest request) {
        if (origins.isEmpty()) {
            return false;
        }
        MultiMap answer = request.response().headers();
        // On every answer, or a cache would give a listed page the copy that it made for someone else.
        answer.add(HttpHeaders.VARY, "Origin");
        String origin = request.getHeader(HttpHeaders.ORIGIN);
        if (origin == null || !(admitsEveryPage() || origins.contains(origin))) {
            return false;
        }
        answer.set(HttpHeaders.ACCESS_CONTROL_ALLOW_ORIGIN, admitsEveryPage() ? ANY : origin)
                .set(HttpHeaders.ACCESS_CONTROL_EXPOSE_HEADERS, ANY);
        return true;
    }

    /** False if the request is not a preflight. One carries no credential, so its answer is the same for any path. */
    boolean answerPreflight(HttpServerRequest request, boolean admitted) {
        if (!request.method().equals(HttpMethod.OPTIONS)
                || !request.headers().contains(HttpHeaders.ACCESS_CONTROL_REQUEST_METHOD)) {
            return false;
        }
        if (!admitted) {
            throw new GraphException(ErrorCode.FORBIDDEN, "this page's origin is not listed with --cors-origin");
        }
        request.response()
                .setStatusCode(204)
                .putHeader(HttpHeaders.ACCESS_CONTROL_ALLOW_METHODS, METHODS)
                // The wildcard covers every header but that one.
                .putHeader(HttpHeaders.ACCESS_CONTROL_ALLOW_HEADERS, "Authorization, *")
                .putHeader(HttpHeaders.ACCESS_CONTROL_MAX_AGE, PREFLIGHT_SECONDS)
                .end();
        return true;
    }
}
