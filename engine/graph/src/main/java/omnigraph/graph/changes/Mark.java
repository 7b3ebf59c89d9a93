package omnigraph.graph.changes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.util.Base64;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The last entity that a page has passed. It must fit in a URL, so a long id is cut, and told from others that start
 * alike by its hash.
 *
 * @param rank the {@linkplain TypePair#rank place} of its type
 */
record Mark(long rank, String idStart, @Nullable String idHash) {
    static final String FINGERPRINT = "[0-9a-f]{16}";

    /** What {@link #toString} gives. */
    static final String PATTERN = "[0-9]{1,10}~(?:[\\w-]{4})*+(?:[\\w-]{2,3})?+(?:~" + FINGERPRINT + ")?";

    private static final int MAX_CODE_POINTS = 256;

    static Mark at(long rank, String id) {
        return isShort(id)
                ? new Mark(rank, id, null)
                : new Mark(rank, id.substring(0, id.offsetByCodePoints(0, MAX_CODE_POINTS)), hash(id));
    }

    /** Only such an id can be gone on from in a process that has no reason to look at that entity. */
    static boolean isShort(String id) {
        return id.codePointCount(0, id.length()) <= MAX_CODE_POINTS;
    }

    /** The text matches {@link #PATTERN}. */
    static Mark parse(String text) {
        String[] parts = text.split("~", -1);
        return new Mark(
                Long.parseLong(parts[0]),
                new String(Base64.getUrlDecoder().decode(parts[1]), UTF_8),
                parts.length > 2 ? parts[2] : null);
    }

    static String fingerprint(Stream<String> texts) {
        Hasher hasher = Hashing.sha256().newHasher();
        texts.forEach(text -> hasher.putInt(text.length()).putUnencodedChars(text));
        return hasher.hash().toString().substring(0, 2 * Long.BYTES);
    }

    boolean isAt(String id) {
        return idHash == null ? id.equals(idStart) : idHash.equals(hash(id));
    }

    /** Whether an id that is not below {@link #idStart} may still come before the marked one. */
    boolean mayFollow(String id) {
        return idHash != null && id.startsWith(idStart);
    }

    @Override
    public String toString() {
        return rank + "~" + Base64.getUrlEncoder().withoutPadding().encodeToString(idStart.getBytes(UTF_8))
                + (idHash == null ? "" : "~" + idHash);
    }

    private static String hash(String id) {
        return fingerprint(Stream.of(id));
    }
}
