package omnigraph.dataplane;

import io.netty.util.NetUtil;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import java.net.InetAddress;
import java.util.Locale;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;

/**
 * Keeps web pages away from a server in open mode. A page cannot know a token, but it can make its visitor's browser
 * send requests to any address that the visitor can reach.
 */
record BrowserGuard(boolean boundToLoopback) {

    void check(HttpServerRequest request) {
        // Images and media send no Origin. "none" is an address that the user typed, and "same-origin" is the player
        // that a browser then opens for it.
        String site = request.getHeader("Sec-Fetch-Site");
        if (request.headers().contains(HttpHeaders.ORIGIN)
                || (site != null && !site.equals("none") && !site.equals("same-origin"))) {
            throw new GraphException(
                    ErrorCode.FORBIDDEN, "a server without tokens refuses requests that come from a web page");
        }
        // A page can point its own name at 127.0.0.1, but its requests still carry that name.
        if (boundToLoopback && request.headers().contains(HttpHeaders.HOST) && !isLoopback(request)) {
            throw new GraphException(
                    ErrorCode.FORBIDDEN,
                    "a server without tokens answers only to the Host localhost or 127.0.0.1; use one, or set tokens");
        }
    }

    private static boolean isLoopback(HttpServerRequest request) {
        HostAndPort authority = request.authority();
        if (authority == null) {
            return false;
        }
        String host = authority.host().toLowerCase(Locale.ROOT);
        InetAddress literal = NetUtil.createInetAddressFromIpAddressString(host);
        return literal == null ? host.equals("localhost") : literal.isLoopbackAddress();
    }
}
