package omnigraph.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.policy.Policy;
import omnigraph.storage.store.ObjectStore;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The ledger's last few numbered revisions, and texts under their digests. Neither is ever rewritten. */
final class ClusterStore {
    static final String FOLDER = "__cluster";
    private static final String REVISIONS = "ledger/", SOURCES = "sources/";
    private static final Pattern REVISION = Pattern.compile(REVISIONS + "(\\d{20})\\.json");

    /** So few that one listing shows them all. */
    static final int KEPT_REVISIONS = 8;

    private final ObjectStore objects;

    ClusterStore(ObjectStore objects) {
        this.objects = objects;
    }

    boolean hasLedger() {
        return !objects.list(REVISIONS, "", 1).isEmpty();
    }

    /** Whether the storage failed, as opposed to holding something that is wrong. */
    static boolean isOutOfReach(RuntimeException failure) {
        return failure instanceof GraphException e
                && (e.code() == ErrorCode.UNAVAILABLE || e.code() == ErrorCode.STORAGE_FAILED);
    }

    /** Null before the first apply. */
    @Nullable
    Ledger latest() {
        return latest(Ledger.empty());
    }

    /** The same in one request, if {@code known} is still the latest. */
    @Nullable
    Ledger latest(Ledger known) {
        while (true) {
            List<Long> revisions = revisions();
            if (revisions.isEmpty()) {
                return null;
            }
            Ledger newest = revisions.getLast() == known.revision() ? known : read(key(revisions.getLast()));
            // Else it was pruned just now.
            if (newest != null) {
                return newest;
            }
        }
    }

    /**
     * The compare-and-swap: false if another has made this revision. A process that stalled can create one that was
     * pruned, so only a listing tells that it has won. Nobody reads its copy, since the newest revision is never pruned.
     */
    boolean advance(Ledger next) {
        String json = ClusterJson.text(next), key = key(next.revision());
        if (!objects.putIfAbsent(key, json.getBytes(UTF_8)) && !json.equals(text(key))) {
            return false;
        }
        List<Long> revisions = revisions();
        long lastPruned = revisions.getLast() - KEPT_REVISIONS;
        try {
            revisions.stream().filter(revision -> revision <= lastPruned).forEach(old -> objects.delete(key(old)));
        } catch (GraphException e) {
            LoggerFactory.getLogger(ClusterStore.class)
                    .warn("Old revisions of the ledger stay for now: {}", e.getMessage());
        }
        return next.revision() > lastPruned;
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

    private List<Long> revisions() {
        return objects.list(REVISIONS).stream()
                .map(REVISION::matcher)
                .filter(Matcher::matches)
                .map(key -> Long.parseLong(key.group(1)))
                .toList();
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
