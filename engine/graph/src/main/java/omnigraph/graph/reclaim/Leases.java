package omnigraph.graph.reclaim;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import java.time.Duration;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.state.Coordinator;
import omnigraph.graph.state.Epochs;
import omnigraph.graph.state.GraphState;
import omnigraph.storage.blob.BlobStore;
import omnigraph.storage.store.ObjectStore;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The leases of one handle. They are counted in memory. Only while one is older than the current epoch, that is while a
 * cleanup may be waiting, does the handle keep a notice in the store that says so.
 */
public final class Leases implements AutoCloseable {
    private static final Duration CHECK_PERIOD = Duration.ofSeconds(1);
    private static final Duration NOTICE_LIFE = Duration.ofMinutes(1);
    private static final Duration RENEWAL_PERIOD = Duration.ofSeconds(10);
    private static final String FOLDER = "leases/";
    private static final Pattern NOTICE = Pattern.compile(FOLDER + "(\\d{1,18})-(\\d{1,18})-.+");

    private final Coordinator coordinator;
    private final ObjectStore store;
    private final BlobStore blobs;
    private final Multiset<Long> held = ConcurrentHashMultiset.create();
    private final ScheduledExecutorService timer;

    // Only the timer uses these while it runs.
    private @Nullable Notice posted;
    private long oldestOpenSeen;

    private record Notice(String key, long epoch, long postedAtMillis) {}

    @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failures.
    public Leases(Coordinator coordinator, ObjectStore store, BlobStore blobs, ThreadFactory threads) {
        this.coordinator = coordinator;
        this.store = store;
        this.blobs = blobs;
        oldestOpenSeen = coordinator.current().epochs().oldestOpen();
        timer = Executors.newSingleThreadScheduledExecutor(threads);
        timer.scheduleWithFixedDelay(
                this::check, CHECK_PERIOD.toMillis(), CHECK_PERIOD.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** For work on this state and later ones. Never blocks. */
    public Lease take(GraphState state) {
        return take(state.epochs().current());
    }

    @Override
    public void close() {
        timer.close();
        try {
            replaceNotice(null);
        } catch (RuntimeException failure) {
            LoggerFactory.getLogger(Leases.class).warn("A lease stays on disk until it expires", failure);
        }
    }

    Lease take(long epoch) {
        held.add(epoch);
        return new Lease(epoch, () -> held.remove(epoch));
    }

    /** Whether any process still works in an epoch before this one. */
    boolean anyBefore(long epoch) {
        // One listing may miss both a notice and the one that replaces it.
        return oldestHeld() < epoch || anyNoticeBefore(epoch) || anyNoticeBefore(epoch);
    }

    private boolean anyNoticeBefore(long epoch) {
        boolean any = false;
        for (String key : store.list(FOLDER)) {
            Matcher notice = NOTICE.matcher(key);
            if (!notice.matches()) {
                continue;
            }
            if (Long.parseLong(notice.group(2)) < System.currentTimeMillis()) {
                store.delete(key);
            } else {
                any |= Long.parseLong(notice.group(1)) < epoch;
            }
        }
        return any;
    }

    private long oldestHeld() {
        return held.elementSet().stream().min(Long::compare).orElse(Long.MAX_VALUE);
    }

    private void check() {
        try {
            long oldest = oldestHeld();
            Epochs epochs = epochs(oldest != Long.MAX_VALUE);
            long now = System.currentTimeMillis();
            if (oldest >= epochs.current()) {
                replaceNotice(null);
            } else if (posted == null
                    || posted.epoch != oldest
                    || now - posted.postedAtMillis > RENEWAL_PERIOD.toMillis()) {
                String key = String.format(
                        Locale.ROOT, "%s%d-%d-%s", FOLDER, oldest, now + NOTICE_LIFE.toMillis(), UUID.randomUUID());
                store.putIfAbsent(key, new byte[0]);
                replaceNotice(new Notice(key, oldest, now));
            }
            if (epochs.oldestOpen() != oldestOpenSeen) {
                oldestOpenSeen = epochs.oldestOpen();
                blobs.closeObjects();
            }
        } catch (RuntimeException | Error failure) {
            LoggerFactory.getLogger(Leases.class).warn("Could not look for a cleanup, or renew a lease", failure);
        }
    }

    /** A handle that holds nothing has no need to hear of a cleanup. */
    private Epochs epochs(boolean holdsLeases) {
        if (holdsLeases) {
            return coordinator.fresh(Blocking.ALLOWED).epochs();
        }
        return (blobs.hasOpenObjects() ? coordinator.likelyFresh() : coordinator.current()).epochs();
    }

    private void replaceNotice(@Nullable Notice next) {
        Notice last = posted;
        posted = next;
        if (last != null) {
            store.delete(last.key);
        }
    }
}
