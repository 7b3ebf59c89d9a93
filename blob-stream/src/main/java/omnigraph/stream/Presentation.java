package omnigraph.stream;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.util.AsciiString;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a stored media type is served. Its uploader chose it, so it must not make a browser run the bytes as ours.
 *
 * @param confined whether a browser must save the bytes, or show them without script and in no origin
 */
record Presentation(AsciiString contentType, boolean confined) {
    private static final Presentation OPAQUE = new Presentation(HttpHeaderValues.APPLICATION_OCTET_STREAM, false);

    /** A comma is allowed only within quotes, because a browser takes the last type of a list. */
    private static final Pattern WELL_FORMED =
            Pattern.compile("([\\w.+-]+/[\\w.+-]+)(?:[ \\t]*;[ \\t]*[\\w.+-]+=(?:[\\w.+-]+|\"[\\w.+, -]*\"))*");

    /** What a page could include, which no header on the included response prevents. */
    private static final Pattern CODE = Pattern.compile(".*script.*|text/css|application/wasm|multipart/.*");

    private static final Pattern PASSIVE = Pattern.compile(
            "(?!.*xml)(?:image|audio|video|font)/.*|text/(?:plain|csv|vtt)|application/(?:json|pdf|octet-stream)");

    private static final int MAX_REMEMBERED = 1024;
    private static final LoadingCache<String, Presentation> REMEMBERED = Caffeine.newBuilder()
            .maximumSize(MAX_REMEMBERED)
            .executor(Runnable::run)
            .build(mediaType -> classify(mediaType.strip()));

    static Presentation of(@Nullable String mediaType) {
        return mediaType == null ? OPAQUE : REMEMBERED.get(mediaType);
    }

    private static Presentation classify(String mediaType) {
        Matcher parts = WELL_FORMED.matcher(mediaType);
        if (!parts.matches()) {
            return OPAQUE;
        }
        String essence = parts.group(1).toLowerCase(Locale.ROOT);
        return CODE.matcher(essence).matches()
                ? OPAQUE
                : new Presentation(
                        AsciiString.cached(mediaType), !PASSIVE.matcher(essence).matches());
    }
}
