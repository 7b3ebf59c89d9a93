package omnigraph.dataplane.oidc;

import java.net.URI;
import java.net.URISyntaxException;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/**
 * Whose tokens a server accepts.
 *
 * @param url what a token's {@code iss} must be, letter for letter
 * @param audience what its {@code aud} must hold
 * @param keySet the URL or file of the keys, or null to find them by discovery
 * @param resource the URL at which clients reach this server, or null to take the audience if that is a URL
 */
public record Issuer(
        String url,
        String audience,
        @Nullable String keySet,
        @Nullable String resource) {
    public Issuer {
        requireSecure(url, "the OIDC issuer");
        if (audience.isBlank()) {
            throw GraphException.invalidInput("the OIDC audience is blank");
        }
        if (keySet != null && isUrl(keySet)) {
            requireSecure(keySet, "the OIDC key set");
        }
        if (resource == null && isUrl(audience)) {
            resource = audience;
        }
        if (resource != null) {
            parse(resource, "the OIDC resource");
        }
    }

    static boolean isUrl(String text) {
        return text.startsWith("https://") || text.startsWith("http://");
    }

    /** Whoever could change the keys on their way could act as anyone. */
    static URI requireSecure(String text, String what) {
        URI uri = parse(text, what);
        if (!uri.getScheme().equals("https") && !HostNames.isLoopback(uri.getHost())) {
            throw GraphException.invalidInput(what + " '" + text + "' must use https, unless it is on loopback");
        }
        return uri;
    }

    private static URI parse(String text, String what) {
        try {
            URI uri = new URI(text).parseServerAuthority();
            if (isUrl(text) && uri.getHost() != null && uri.getUserInfo() == null && uri.getFragment() == null) {
                return uri;
            }
        } catch (URISyntaxException _) {
            // Refused below, with an example.
        }
        throw GraphException.invalidInput(what + " '" + text + "' is not a URL such as https://login.example.com");
    }
}
