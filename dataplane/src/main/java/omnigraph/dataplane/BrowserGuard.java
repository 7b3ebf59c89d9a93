package omnigraph.dataplane;

import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import java.util.Locale;
import java.util.Set;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.dataplane.oidc.HostNames;

/**
 * Keeps web pages away from a server in open mode. A page cannot know a token, but it can make its visitor's browser
 * send requests to any address that the visitor can reach.
 */
record BrowserGuard(String boundHost, Set<String> allowedHosts) {

    void check(HttpServerRequest request, boolean fromListedPage) {
        if (!fromListedPage && isFromPage(request)) {
            throw new GraphException(
                    ErrorCode.FORBIDDEN,
                    "a server without tokens refuses requests from a web page that is not listed with --cors-origin");
        }
        // A page can point its own name at this server, but its requests still carry that name.
        HostAndPort authority = request.authority();
        if (authority == null ? request.headers().contains(HttpHeaders.HOST) : !isOurs(authority.host())) {
            throw new GraphException(
                    ErrorCode.FORBIDDEN,
                    "a server without tokens answers only to localhost, an IP address or a name given with --allowed-host");
        }
    }

    /**
     * Images and media send no Origin. "none" is an address that the user typed, and "same-origin" is the player that a
     * browser then opens for it.
     */
    private static boolean isFromPage(HttpServerRequest request) {
        String site = request.getHeader("Sec-Fetch-Site");
        return request.headers().contains(HttpHeaders.ORIGIN)
                || (site != null && !site.equals("none") && !site.equals("same-origin"));
    }

    private boolean isOurs(String host) {
        return HostNames.isFixed(host)
                || host.equalsIgnoreCase(boundHost)
                || allowedHosts.contains(host.toLowerCase(Locale.ROOT));
    }
}
