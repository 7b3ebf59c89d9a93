package omnigraph.dataplane.monitor;

import com.google.common.base.CharMatcher;
import io.netty.util.AsciiString;
import io.vertx.core.http.HttpServerRequest;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.ThreadLocalRandom;

/** Names the requests of one event loop: a random prefix, and a count. */
public final class RequestIds {
    private static final AsciiString HEADER = AsciiString.cached("X-Request-Id");
    private static final int GIVEN_MAX_LENGTH = 128;
    private static final CharMatcher VISIBLE_ASCII = CharMatcher.inRange('!', '~');

    /** One number in hexadecimal, which starts anywhere. Counting in the text saves formatting it. */
    private final byte[] next = "%012x%012x"
            .formatted(
                    ThreadLocalRandom.current().nextLong(1L << 48),
                    ThreadLocalRandom.current().nextLong(1L << 48))
            .getBytes(StandardCharsets.US_ASCII);

    /** Keeps the id that a client or proxy gave, if it is fit to be repeated, and puts the id in the response. */
    CharSequence assign(HttpServerRequest request) {
        String given = request.getHeader(HEADER);
        CharSequence id = given != null && isFit(given) ? given : fresh();
        request.response().headers().add(HEADER, id);
        return id;
    }

    private static boolean isFit(String id) {
        return !id.isEmpty() && id.length() <= GIVEN_MAX_LENGTH && VISIBLE_ASCII.matchesAllOf(id);
    }

    private AsciiString fresh() {
        for (int i = next.length - 1; i >= 0; i--) {
            byte digit = next[i];
            next[i] = (byte) (digit == 'f' ? '0' : digit == '9' ? 'a' : digit + 1);
            if (digit != 'f') {
                break;
            }
        }
        return new AsciiString(next);
    }
}
