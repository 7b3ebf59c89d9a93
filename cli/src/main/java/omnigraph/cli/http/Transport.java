package omnigraph.cli.http;

import java.net.URI;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** How to reach a server: through which proxy, if any, and whom to trust, if not the JDK's authorities. */
public record Transport(@Nullable URI proxy, @Nullable SSLContext tls) {
    public static final Transport DIRECT = new Transport(null, null);
}
