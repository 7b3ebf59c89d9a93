package omnigraph.async.blob;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The value of {@code If-Match} or {@code If-None-Match}. Outside a header, an ETag has no quotes. */
public record EntityTags(boolean any, List<String> strong, List<String> weak) {
    private static final EntityTags ANY = new EntityTags(true, List.of(), List.of());
    private static final EntityTags MALFORMED = new EntityTags(false, List.of(), List.of());

    public static String quote(String etag) {
        return '"' + etag + '"';
    }

    public static EntityTags parse(String header) {
        if (header.strip().equals("*")) {
            return ANY;
        }
        List<String> strong = new ArrayList<>();
        List<String> weak = new ArrayList<>();
        // A tag may hold a comma, so the list cannot simply be split.
        for (int at = skip(header, 0, " \t,"); at < header.length(); at = skip(header, at, " \t,")) {
            boolean isWeak = header.startsWith("W/", at);
            int open = isWeak ? at + 2 : at;
            int close = header.indexOf('"', open + 1);
            if (close < 0 || header.charAt(open) != '"') {
                return MALFORMED;
            }
            (isWeak ? weak : strong).add(header.substring(open + 1, close));
            at = skip(header, close + 1, " \t");
            if (at < header.length() && header.charAt(at) != ',') {
                return MALFORMED;
            }
        }
        return new EntityTags(false, strong, weak);
    }

    /** A malformed value matches nothing. */
    public boolean isMalformed() {
        return equals(MALFORMED);
    }

    /** {@code etag} is null for a value that has none, which only {@code *} matches. */
    public boolean matchesStrongly(@Nullable String etag) {
        return any || (etag != null && strong.contains(etag));
    }

    public boolean matchesWeakly(String etag) {
        return matchesStrongly(etag) || weak.contains(etag);
    }

    private static int skip(String text, int from, String characters) {
        int at = from;
        while (at < text.length() && characters.indexOf(text.charAt(at)) >= 0) {
            at++;
        }
        return at;
    }
}
