package omnigraph.cli.command;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import omnigraph.compiler.error.GraphException;
import omnigraph.dataplane.Credentials;
import omnigraph.dataplane.Exposure;
import omnigraph.dataplane.Tls;
import omnigraph.dataplane.oidc.Issuer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Who may reach a server, and how. */
final class AccessOptions {
    @Option(names = "--unauthenticated", description = "Let anyone who can connect read and write.")
    boolean unauthenticated;

    @Option(
            names = "--oidc-issuer",
            paramLabel = "URL",
            defaultValue = "${env:OMNIGRAPH_OIDC_ISSUER}",
            description = "Accept this issuer's JWTs, each as the actor principal:SUB.")
    @Nullable
    String issuer;

    @Option(
            names = "--oidc-audience",
            paramLabel = "AUD",
            defaultValue = "${env:OMNIGRAPH_OIDC_AUDIENCE}",
            description = "What a JWT's aud must hold.")
    @Nullable
    String audience;

    @Option(
            names = "--oidc-jwks",
            paramLabel = "URL|FILE",
            defaultValue = "${env:OMNIGRAPH_OIDC_JWKS}",
            description = "The issuer's keys. Default: found by OIDC discovery.")
    @Nullable
    String keySet;

    @Option(
            names = "--oidc-resource",
            paramLabel = "URL",
            defaultValue = "${env:OMNIGRAPH_OIDC_RESOURCE}",
            description = "This server's public URL, for OAuth clients. Default: the audience, if it is a URL.")
    @Nullable
    String resource;

    @Option(
            names = "--cors-origin",
            paramLabel = "ORIGIN",
            split = ",",
            defaultValue = "${env:OMNIGRAPH_CORS_ORIGINS}",
            description = "Let web pages of this origin call the server. May be repeated.")
    @Nullable
    List<String> origins;

    @Option(
            names = {"--allowed-host", "--mcp-allowed-host"},
            paramLabel = "NAME",
            split = ",",
            defaultValue = "${env:OMNIGRAPH_ALLOWED_HOSTS:-${env:OMNIGRAPH_MCP_ALLOWED_HOSTS}}",
            description = "At /mcp, and anywhere with --unauthenticated, also answer to this name. May be repeated.")
    @Nullable
    List<String> hosts;

    @Option(
            names = "--tls-cert",
            paramLabel = "FILE",
            defaultValue = "${env:OMNIGRAPH_TLS_CERT}",
            description = "Serve HTTPS, with HTTP/2, using this PEM certificate chain.")
    @Nullable
    String certificate;

    @Option(
            names = "--tls-key",
            paramLabel = "FILE",
            defaultValue = "${env:OMNIGRAPH_TLS_KEY}",
            description = "The certificate's PEM private key.")
    @Nullable
    String key;

    @Option(
            names = "--flight-port",
            paramLabel = "PORT",
            defaultValue = "${env:OMNIGRAPH_FLIGHT_PORT}",
            description =
                    "Also serve Arrow Flight, on this port of the same host. Default: OMNIGRAPH_FLIGHT_PORT, or not at all.")
    @Nullable
    String flightPort;

    Credentials credentials() {
        return Credentials.fromEnvironment(System.getenv(), unauthenticated, issuer());
    }

    Exposure exposure() {
        return new Exposure(given(origins), given(hosts), tls(), flightPort());
    }

    private @Nullable Integer flightPort() {
        String port = given(flightPort);
        if (port != null && !port.matches("[0-9]{1,9}")) {
            throw GraphException.invalidInput(
                    "--flight-port and OMNIGRAPH_FLIGHT_PORT take a number, not '" + port + "'");
        }
        return port == null ? null : Integer.valueOf(port);
    }

    private @Nullable Tls tls() {
        String chain = given(certificate);
        String secret = given(key);
        if ((chain == null) != (secret == null)) {
            throw GraphException.invalidInput("to serve HTTPS, give both --tls-cert and --tls-key");
        }
        return chain == null || secret == null ? null : new Tls(Path.of(chain), Path.of(secret));
    }

    private @Nullable Issuer issuer() {
        String url = given(issuer);
        String aud = given(audience);
        if (url != null && aud != null) {
            return new Issuer(url, aud, given(keySet), given(resource));
        }
        if (url != null || aud != null || given(keySet) != null || given(resource) != null) {
            throw GraphException.invalidInput("to accept JWTs, give both --oidc-issuer and --oidc-audience");
        }
        return null;
    }

    /** A variable that is set to nothing is not set. */
    private static @Nullable String given(@Nullable String value) {
        return value == null || value.isBlank() ? null : value;
    }

    private static Set<String> given(@Nullable List<String> values) {
        return values == null
                ? Set.of()
                : values.stream().filter(value -> !value.isBlank()).collect(Collectors.toSet());
    }
}
