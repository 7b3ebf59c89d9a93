package omnigraph.graph.changes;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.state.Branch;
import omnigraph.graph.state.Coordinator;
import omnigraph.graph.state.GraphState;
import org.jspecify.annotations.Nullable;

/**
 * Wakes those who wait for a branch to move. One thread does it for all of them, so a commit pays only for waking that
 * thread, and all share its probes of the log. There are none while nobody waits.
 */
public final class CommitWatch implements AutoCloseable {
    /** How soon the commits of other processes are noticed, where it takes a read of the log. */
    private static final Duration PROBE_INTERVAL = Duration.ofMillis(50);

    /** The same where a look at shared memory shows them, as on a local disk. */
    private static final Duration GLANCE_INTERVAL = Duration.ofMillis(5);

    private final Coordinator coordinator;
    private final ThreadFactory threads;

    /** The sets change only inside the map's own atomic steps. */
    private final Map<Seen, Set<Waiter>> waiting = new ConcurrentHashMap<>();

    private volatile @Nullable Thread thread;
    private volatile boolean closed;

    private static final class Waiter extends CompletableFuture<Void> {}

    private record Seen(
            String branch,
            String line,
            long generation,
            @Nullable String release) {
        boolean isHeadIn(GraphState state) {
            Branch now = state.ledger().branch(branch, Blocking.ALLOWED);
            return now != null
                    && now.line().equals(line)
                    && now.head().generation() == generation
                    && (release == null || release.equals(state.ledger().release(Blocking.ALLOWED)));
        }
    }

    public CommitWatch(Coordinator coordinator, ThreadFactory threads) {
        this.coordinator = coordinator;
        this.threads = threads;
    }

    /** Tells of a commit of this process. Never blocks. */
    public void committed() {
        if (!waiting.isEmpty()) {
            LockSupport.unpark(thread);
        }
    }

    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(thread);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Forgetting a waiter cannot fail.
    CompletableFuture<Void> whenMoved(String branch, FeedPosition cursor, @Nullable String release) {
        if (closed) {
            throw new GraphException(ErrorCode.UNAVAILABLE, "the graph is closed");
        }
        var seen = new Seen(branch, cursor.line(), cursor.generation(), release);
        var moved = new Waiter();
        waiting.compute(seen, (_, known) -> {
            Set<Waiter> waiters = known == null ? new HashSet<>() : known;
            waiters.add(moved);
            return waiters;
        });
        moved.whenComplete((_, _) -> waiting.computeIfPresent(
                seen, (_, waiters) -> waiters.remove(moved) && waiters.isEmpty() ? null : waiters));
        LockSupport.unpark(started());
        // The thread may have looked at this state before there was anyone to wake.
        if (closed || !seen.isHeadIn(coordinator.current())) {
            moved.complete(null);
        }
        return moved;
    }

    private synchronized Thread started() {
        Thread running = thread;
        if (running == null) {
            running = threads.newThread(this::watch);
            thread = running;
            running.start();
        }
        return running;
    }

    private void watch() {
        long checked = -1;
        long nextProbe = System.nanoTime();
        while (!closed) {
            if (waiting.isEmpty()) {
                LockSupport.park();
                continue;
            }
            try {
                if (System.nanoTime() - nextProbe >= 0) {
                    nextProbe = System.nanoTime() + PROBE_INTERVAL.toNanos();
                    coordinator.fresh(Blocking.ALLOWED);
                }
                GraphState state = coordinator.likelyFresh();
                if (state.sequence() != checked) {
                    checked = state.sequence();
                    waiting.keySet().stream()
                            .filter(seen -> !seen.isHeadIn(state))
                            .forEach(this::wake);
                }
            } catch (RuntimeException | Error _) {
                // Each then meets the failure in its own poll, which has a caller to tell.
                waiting.keySet().forEach(this::wake);
            }
            LockSupport.parkNanos(GLANCE_INTERVAL.toNanos());
        }
        waiting.keySet().forEach(this::wake);
    }

    private void wake(Seen seen) {
        Set<Waiter> waiters = waiting.remove(seen);
        if (waiters != null) {
            List.copyOf(waiters).forEach(waiter -> waiter.complete(null));
        }
    }
}
