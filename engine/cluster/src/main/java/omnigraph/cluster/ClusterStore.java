package omnigraph.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Locale;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.policy.Policy;
import omnigraph.storage.store.ObjectStore;
import org.jspecify.annotations.Nullable;

/** The ledger's numbered revisions, and texts under their digests. Both are only ever created. */
final class ClusterStore {
    static final String FOLDER = "__cluster";
    private static final String REVISIONS = "ledger/", SOURCES = "sources/";

    private final ObjectStore objects;

    ClusterStore(ObjectStore objects) {
        this.objects = objects;
    }

    boolean hasLedger() {
        return !objects.list(REVISIONS, "", 1).isEmpty();
    }

    /** Null before the first apply. */
    @Nullable
    Ledger latest() {
        List<String> keys = objects.list(REVISIONS).stream()
                .filter(key -> key.matches(REVISIONS + "\\d{20}\\.json"))
                .toList();
        return keys.isEmpty() ? null : read(keys.getLast());
    }

    @Nullable
    Ledger after(Ledger known) {
        return read(key(known.revision() + 1));
    }

    /** The compare-and-swap: false if another has made this revision, in which case nothing changes. */
    boolean advance(Ledger next) {
        String json = ClusterJson.text(next);
        return objects.putIfAbsent(key(next.revision()), json.getBytes(UTF_8))
                || json.equals(text(key(next.revision())));
    }

    /** Also mends a copy that is damaged. */
    void put(String source) {
        String key = SOURCES + ClusterJson.digest(source);
        String stored = text(key);
        if (source.equals(stored)) {
            return;
        }
        if (stored != null) {
            objects.delete(key);
        }
        objects.putIfAbsent(key, source.getBytes(UTF_8));
    }

    String source(String digest) {
        String text = text(SOURCES + digest);
        if (text == null || !ClusterJson.digest(text).equals(digest)) {
            throw new GraphException(
                    ErrorCode.CORRUPT,
                    "%s/%s%s is missing or damaged; `cluster apply` stores it again"
                            .formatted(FOLDER, SOURCES, digest));
        }
        return text;
    }

    Release release(String digest) {
        return ClusterJson.read(source(digest).getBytes(UTF_8), Release.class, "the release " + digest);
    }

    @Nullable
    Policy policy(@Nullable String digest) {
        return digest == null ? null : Policy.parse(source(digest), "the applied policy " + digest);
    }

    private @Nullable Ledger read(String key) {
        byte[] json = objects.get(key);
        if (json == null) {
            return null;
        }
        try {
            Ledger ledger = ClusterJson.read(json, Ledger.class, "it");
            if (ledger.version() != Ledger.VERSION || !key.equals(key(ledger.revision()))) {
                throw GraphException.invalidInput("it has the wrong version or revision");
            }
            return ledger;
        } catch (GraphException e) {
            throw new GraphException(
                    ErrorCode.CORRUPT, "the ledger %s/%s is damaged: %s".formatted(FOLDER, key, e.getMessage()), e);
        }
    }

    private @Nullable String text(String key) {
        byte[] bytes = objects.get(key);
        return bytes == null ? null : new String(bytes, UTF_8);
    }

    private static String key(long revision) {
        return String.format(Locale.ROOT, "%s%020d.json", REVISIONS, revision);
    }
}
