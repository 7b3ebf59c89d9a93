package omnigraph.dataplane;

import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import java.net.URI;
import java.util.Locale;
import java.util.Set;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.dataplane.oidc.HostNames;
import omnigraph.dataplane.oidc.Issuer;
import org.jspecify.annotations.Nullable;

/**
 * The protocol has a server check Host and Origin even where it asks for tokens.
 *
 * @param resource the server's public URL, if OIDC names one
 */
record McpGuard(Set<String> allowedHosts, @Nullable URI resource) {
    static McpGuard of(ServerConfig config) {
        Issuer issuer = config.credentials().issuer();
        String resource = issuer == null ? null : issuer.resource();
        return new McpGuard(config.exposure().hosts(), resource == null ? null : URI.create(resource));
    }

    void check(HttpServerRequest request, boolean fromListedPage) {
        HostAndPort named = request.authority();
        if (named == null || !isOurs(named.host())) {
            throw new GraphException(
                    ErrorCode.FORBIDDEN,
                    "/mcp answers only to localhost, an IP address, the OIDC resource or a name given with --allowed-host");
        }
        String origin = request.getHeader(HttpHeaders.ORIGIN);
        if (origin != null && !fromListedPage && !isOurPage(origin, named, request.isSSL())) {
            throw new GraphException(
                    ErrorCode.FORBIDDEN, "/mcp refuses requests from a web page that is not listed with --cors-origin");
        }
    }

    private boolean isOurs(String host) {
        return HostNames.isFixed(host)
                || allowedHosts.contains(host.toLowerCase(Locale.ROOT))
                || (resource != null && host.equalsIgnoreCase(resource.getHost()));
    }

    private boolean isOurPage(String origin, HostAndPort named, boolean isSecure) {
        return (resource != null && origin.equalsIgnoreCase(resource.getScheme() + "://" + resource.getRawAuthority()))
                || (HostNames.isLoopback(named.host()) && origin.equals((isSecure ? "https://" : "http://") + named));
    }
}
