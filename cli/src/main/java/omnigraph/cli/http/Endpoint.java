package omnigraph.cli.http;

import com.google.common.net.InetAddresses;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.function.Supplier;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/** A server. {@code url} has no final slash. {@code token} is asked before each request, and gives null for none. */
public record Endpoint(URI url, Supplier<@Nullable String> token) {
    public static Endpoint of(String url, Supplier<@Nullable String> token) {
        return new Endpoint(parse(url), token);
    }

    /** Refuses all but HTTPS, and HTTP on loopback. The text may hold a secret, so no message repeats it. */
    public static URI parse(String text) {
        URI url;
        try {
            url = new URI(text.replaceFirst("/+$", ""));
        } catch (URISyntaxException e) {
            throw GraphException.invalidInput("the server's URL is malformed: " + e.getReason());
        }
        if (url.getHost() == null || url.getPort() > 0xFFFF) {
            throw GraphException.invalidInput("the server's URL needs a host, and a port of at most 65535");
        }
        if (url.getRawUserInfo() != null || url.getRawQuery() != null || url.getRawFragment() != null) {
            throw GraphException.invalidInput("a server's URL takes no user, query or fragment");
        }
        if (!"https".equalsIgnoreCase(url.getScheme())
                && !("http".equalsIgnoreCase(url.getScheme()) && isLoopback(url))) {
            throw GraphException.invalidInput(url.getHost() + " needs https://; plain HTTP is only for loopback");
        }
        return url;
    }

    /** By its spelling alone: no name is looked up. */
    public static boolean isLoopback(URI url) {
        String host = url.getHost();
        return InetAddresses.isUriInetAddress(host)
                ? InetAddresses.forUriString(host).isLoopbackAddress()
                : host.equalsIgnoreCase("localhost");
    }

    @Override
    public String toString() {
        return url.toString();
    }
}
