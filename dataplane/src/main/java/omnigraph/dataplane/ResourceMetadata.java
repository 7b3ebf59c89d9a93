package omnigraph.dataplane;

import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import java.net.URI;
import java.util.List;
import omnigraph.async.wire.Wire;
import omnigraph.dataplane.oidc.Issuer;

/** The public document of RFC 9728, from which a client learns where to get a token for this server. */
record ResourceMetadata(Issuer issuer) {
    static final String PATH = "/.well-known/oauth-protected-resource";

    Routes routes() {
        Routes routes = new Routes().add(HttpMethod.GET, PATH, this::send);
        return issuer.resource() == null
                ? routes
                : routes.add(HttpMethod.GET, pathFor(URI.create(issuer.resource())), this::send);
    }

    String url(HttpServerRequest request) {
        if (issuer.resource() == null) {
            return resource(request) + PATH;
        }
        URI resource = URI.create(issuer.resource());
        return resource.getScheme() + "://" + resource.getRawAuthority() + pathFor(resource);
    }

    private void send(Exchange exchange) {
        exchange.response().headers().remove(Contract.HEADER);
        exchange.json(json -> {
            json.writeStringField("resource", resource(exchange.request()));
            Wire.writeTexts(json, "authorization_servers", List.of(issuer.url()));
            Wire.writeTexts(json, "bearer_methods_supported", List.of("header"));
        });
    }

    /** Unless it is set, the server is whatever the client called it. */
    private String resource(HttpServerRequest request) {
        if (issuer.resource() != null) {
            return issuer.resource();
        }
        HostAndPort named = request.authority();
        return (request.isSSL() ? "https://" : "http://") + (named == null ? request.localAddress() : named);
    }

    private static String pathFor(URI resource) {
        return PATH + resource.getRawPath().replaceFirst("/$", "");
    }
}
