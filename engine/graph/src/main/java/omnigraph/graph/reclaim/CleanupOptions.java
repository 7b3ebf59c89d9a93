package omnigraph.graph.reclaim;

import java.time.Duration;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/**
 * What a cleanup retains, and how long it waits. A commit that either rule retains stays.
 *
 * @param keep how many of each branch's newest commits to retain, counting its head
 * @param olderThan every younger commit is retained, and its first parent
 * @param grace how long short reads get to finish, and other processes to announce their long work
 * @param maxWait how much longer that work may hold up the sweep, before it is left to the next cleanup
 * @param idleHandle whether the handle does nothing but clean up, so that only other handles call for a grace period
 * @param confirm without it, the cleanup only reports what it would remove
 */
public record CleanupOptions(
        long keep,
        Duration olderThan,
        Duration grace,
        Duration maxWait,
        boolean idleHandle,
        boolean confirm,
        @Nullable String actor) {
    /** Twice the time that a query may take by default. */
    public static final Duration DEFAULT_GRACE = Duration.ofMinutes(1);

    public static final Duration DEFAULT_MAX_WAIT = Duration.ofMinutes(10);

    public CleanupOptions {
        if (keep < 1) {
            throw GraphException.invalidInput("a cleanup keeps at least 1 commit of each branch, not " + keep);
        }
        if (olderThan.isNegative() || grace.isNegative() || maxWait.isNegative()) {
            throw GraphException.invalidInput("a cleanup takes no negative duration");
        }
    }

    /** A preview. */
    public static CleanupOptions keeping(long commits) {
        return new CleanupOptions(commits, Duration.ZERO, DEFAULT_GRACE, DEFAULT_MAX_WAIT, false, false, null);
    }

    /** A preview. */
    public static CleanupOptions olderThan(Duration age) {
        return keeping(1).withOlderThan(age);
    }

    public CleanupOptions withOlderThan(Duration age) {
        return new CleanupOptions(keep, age, grace, maxWait, idleHandle, confirm, actor);
    }

    public CleanupOptions withGrace(Duration period) {
        return new CleanupOptions(keep, olderThan, period, maxWait, idleHandle, confirm, actor);
    }

    public CleanupOptions withMaxWait(Duration wait) {
        return new CleanupOptions(keep, olderThan, grace, wait, idleHandle, confirm, actor);
    }

    public CleanupOptions withActor(@Nullable String name) {
        return new CleanupOptions(keep, olderThan, grace, maxWait, idleHandle, confirm, name);
    }

    public CleanupOptions confirmed() {
        return new CleanupOptions(keep, olderThan, grace, maxWait, idleHandle, true, actor);
    }
}
