package omnigraph.graph.external;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import omnigraph.compiler.error.GraphException;
import omnigraph.storage.Root;
import omnigraph.storage.cloud.Bucket;
import omnigraph.storage.cloud.ForeignObject;
import omnigraph.storage.cloud.Provider;

/**
 * An absolute URI that can be compared by its parts.
 *
 * @param origin the scheme and authority, in lower case and without a default port
 * @param segments the components of its path, decoded
 * @param rawPath the same as they were spelled, since a server may tell {@code +} from {@code %2B}
 */
record Location(Scheme scheme, String origin, List<String> segments, String rawPath) {
    private static final int MAX_PORT = 65_535;

    /** After decoding once: what some server or file system would take for a step up, or for a separator. */
    private static final Pattern TRAVERSAL =
            Pattern.compile("^\\.\\.?\\s*(;|$)|[/\\\\]|%(25)*+(2e|2f|5c)", Pattern.CASE_INSENSITIVE);

    private static final Pattern NOT_TEXT = Pattern.compile("[\\p{Cc}\\uFFFD]");

    enum Scheme {
        FILE(-1),
        HTTP(80),
        HTTPS(443),
        S3(-1),
        AZ(-1);

        private final int defaultPort;

        Scheme(int defaultPort) {
            this.defaultPort = defaultPort;
        }
    }

    /** A refusal never quotes the text, which may hold a secret. */
    static Location parse(String text) {
        URI uri = uri(text);
        Scheme scheme = scheme(uri);
        refuseIf(uri.isOpaque(), "needs `//` after its scheme, and an absolute path");
        refuseIf(String.valueOf(uri.getRawAuthority()).contains("@"), "cannot hold credentials");
        refuseIf(uri.getRawQuery() != null, "cannot have a query");
        refuseIf(uri.getRawFragment() != null, "cannot have a fragment");
        List<String> raw = Splitter.on('/').omitEmptyStrings().splitToList(uri.getRawPath());
        return new Location(
                scheme,
                scheme.name().toLowerCase(Locale.ROOT) + "://" + authority(scheme, uri),
                raw.stream().map(Location::decode).toList(),
                "/" + String.join("/", raw));
    }

    boolean isWithin(Location base) {
        return origin.equals(base.origin)
                && segments.size() >= base.segments.size()
                && segments.subList(0, base.segments.size()).equals(base.segments);
    }

    /** Where a root on an object store is, to be compared. */
    static Location of(Root.Cloud root) {
        return new Location(
                root.bucket().provider() == Provider.S3 ? Scheme.S3 : Scheme.AZ,
                root.bucket().toString(),
                Splitter.on('/').omitEmptyStrings().splitToList(root.prefix()),
                "/" + root.prefix());
    }

    boolean overlaps(Location other) {
        return isWithin(other) || other.isWithin(this);
    }

    ForeignObject object(Map<String, String> environment) throws IOException {
        if (segments.isEmpty()) {
            throw new IOException("it is a whole bucket, not an object");
        }
        List<String> parts = Splitter.on("://").splitToList(origin);
        return ForeignObject.find(
                Bucket.of(Provider.of(parts.getFirst()), parts.getLast(), environment), String.join("/", segments));
    }

    Path path() {
        try {
            return Path.of("/", segments.toArray(String[]::new));
        } catch (InvalidPathException e) {
            throw GraphException.invalidInput("the URI names no possible file: " + e.getReason());
        }
    }

    @Override
    public String toString() {
        return origin + rawPath;
    }

    private static URI uri(String text) {
        refuseIf(
                text.length() > AllowedBases.MAX_URI_CHARS,
                "is longer than " + AllowedBases.MAX_URI_CHARS + " characters");
        try {
            return new URI(text);
        } catch (URISyntaxException e) {
            throw refusal("is malformed at character %d (%s); percent-encode any space, as %%20, and the like"
                    .formatted(Math.max(0, e.getIndex()) + 1, e.getReason().toLowerCase(Locale.ROOT)));
        }
    }

    private static Scheme scheme(URI uri) {
        refuseIf(uri.getScheme() == null, "must be absolute, such as file:///data/people.csv");
        return switch (uri.getScheme().toLowerCase(Locale.ROOT)) {
            case "file" -> Scheme.FILE;
            case "http" -> Scheme.HTTP;
            case "https" -> Scheme.HTTPS;
            case "s3" -> Scheme.S3;
            case "az" -> Scheme.AZ;
            case String _ -> throw refusal("must start with file://, http://, https://, s3:// or az://");
        };
    }

    private static String authority(Scheme scheme, URI uri) {
        if (scheme == Scheme.FILE) {
            String host = uri.getRawAuthority();
            refuseIf(
                    host != null && !host.equalsIgnoreCase("localhost"),
                    "of a file takes three slashes and an absolute path, such as file:///data/people.csv");
            return "";
        }
        if (scheme == Scheme.S3 || scheme == Scheme.AZ) {
            String bucket = uri.getRawAuthority();
            refuseIf(bucket == null || !Bucket.isName(bucket), "has no valid name of a bucket or container");
            return bucket;
        }
        int port = uri.getPort();
        refuseIf(uri.getHost() == null || port > MAX_PORT, "has no valid host and port");
        return uri.getHost().toLowerCase(Locale.ROOT) + (port < 0 || port == scheme.defaultPort ? "" : ":" + port);
    }

    private static String decode(String segment) {
        String decoded = URLDecoder.decode(segment.replace("+", "%2B"), UTF_8);
        refuseIf(TRAVERSAL.matcher(decoded).find(), "cannot have `.`, `..` or an encoded separator in its path");
        refuseIf(NOT_TEXT.matcher(decoded).find(), "has a control character, or bytes that are not UTF-8, in its path");
        return decoded;
    }

    private static void refuseIf(boolean fault, String problem) {
        if (fault) {
            throw refusal(problem);
        }
    }

    private static GraphException refusal(String problem) {
        return GraphException.invalidInput("the URI " + problem);
    }
}
