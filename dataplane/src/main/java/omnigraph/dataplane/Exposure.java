package omnigraph.dataplane;

import static java.util.stream.Collectors.toUnmodifiableSet;

import java.util.Locale;
import java.util.Set;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/**
 * How clients may reach a server.
 *
 * @param origins the web pages that may call it
 * @param hosts the names that it answers to in open mode and at {@code /mcp}, besides localhost
 * @param tls null for plain HTTP
 * @param flightPort where Arrow Flight is served, on the same host; 0 for any free port, and null for nowhere
 */
public record Exposure(
        Set<String> origins,
        Set<String> hosts,
        @Nullable Tls tls,
        @Nullable Integer flightPort) {
    public static final Exposure DEFAULT = new Exposure(Set.of(), Set.of(), null);

    private static final String HOST = "[a-z0-9_.-]+";
    private static final String ORIGIN = "[a-z][a-z0-9+.-]*://(" + HOST + "|\\[[0-9a-f:.]+])(:\\d{1,5})?";

    public Exposure {
        if (flightPort != null && (flightPort < 0 || flightPort > 0xFFFF)) {
            throw GraphException.invalidInput(flightPort + " is not a port, which lies between 0 and 65535");
        }
        origins = origins.stream().map(Exposure::origin).collect(toUnmodifiableSet());
        hosts = hosts.stream().map(Exposure::host).collect(toUnmodifiableSet());
    }

    public Exposure(Set<String> origins, Set<String> hosts, @Nullable Tls tls) {
        this(origins, hosts, tls, null);
    }

    public Exposure withFlightPort(@Nullable Integer port) {
        return new Exposure(origins, hosts, tls, port);
    }

    public String scheme() {
        return tls == null ? "http" : "https";
    }

    /** As a browser would send it. */
    private static String origin(String text) {
        String origin = text.strip().toLowerCase(Locale.ROOT).replaceFirst("/$", "");
        if (!origin.equals(Cors.ANY) && !origin.matches(ORIGIN)) {
            throw GraphException.invalidInput("'" + text
                    + "' is not an origin, which is a scheme and a host with no path, as in https://app.example.com");
        }
        return origin.replaceFirst("^(http://.*):80$", "$1").replaceFirst("^(https://.*):443$", "$1");
    }

    private static String host(String text) {
        String host = text.strip().toLowerCase(Locale.ROOT);
        if (!host.matches(HOST)) {
            throw GraphException.invalidInput(
                    "'" + text + "' is not a host's name without a port, as in graphs.internal");
        }
        return host;
    }
}
