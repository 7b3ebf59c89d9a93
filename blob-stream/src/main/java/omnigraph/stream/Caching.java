package omnigraph.stream;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.util.AsciiString;
import io.vertx.core.MultiMap;

/** Who may keep an answer, and for how long. No shared cache may reuse one without asking us. */
public record Caching(CharSequence control, boolean perCredential) {
    /** The next commit may replace the value. */
    public static final Caching AT_HEAD = new Caching(AsciiString.cached("private, no-cache"), false);

    /** One browser may hold several people's tokens in turn, and would not ask again. */
    public static final Caching AT_COMMIT =
            new Caching(AsciiString.cached("private, max-age=31536000, immutable"), true);

    /** A CDN may keep the bytes, but must ask before each use, so that the signature and the policy are checked. */
    public static Caching signed(long secondsLeft) {
        return new Caching("max-age=" + Math.max(0, secondsLeft) + ", s-maxage=0, must-revalidate", false);
    }

    void describe(MultiMap headers) {
        headers.set(HttpHeaderNames.CACHE_CONTROL, control);
        if (perCredential) {
            headers.add(HttpHeaderNames.VARY, HttpHeaderNames.AUTHORIZATION);
        }
    }
}
