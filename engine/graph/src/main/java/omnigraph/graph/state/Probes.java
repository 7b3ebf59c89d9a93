package omnigraph.graph.state;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Shares reads of the log's end. A probe <i>covers</i> the moments before it began: whatever was acknowledged by then is
 * in the state that it leaves. Moments are values of {@link System#nanoTime}.
 */
final class Probes {
    private static final CompletableFuture<@Nullable Void> DONE = CompletableFuture.completedFuture(null);
    private static final long IDLE_THREAD_SECONDS = 10;

    private final Runnable catchUp;
    private final ThreadPoolExecutor prober;
    private final AtomicLong coveredUntil = new AtomicLong(System.nanoTime());
    private final AtomicReference<@Nullable Round> next = new AtomicReference<>();
    private volatile @Nullable Failed failed;

    private record Round(CompletableFuture<@Nullable Void> over, long moment) {}

    private record Failed(long began, RuntimeException cause) {}

    /** Nothing may be asked before the first call of {@link #cover}. */
    Probes(Runnable catchUp, ThreadFactory threads) {
        this.catchUp = catchUp;
        prober = new ThreadPoolExecutor(
                0, 1, IDLE_THREAD_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), threads);
    }

    boolean covers(long moment) {
        return coveredUntil.get() - moment > 0;
    }

    /** Probes on this thread, unless another's probe covers the moment first. Those who share one share its failure. */
    void cover(long moment) {
        if (isAnswered(moment)) {
            return;
        }
        synchronized (this) {
            if (isAnswered(moment)) {
                return;
            }
            long began = System.nanoTime();
            try {
                catchUp.run();
            } catch (RuntimeException failure) {
                failed = new Failed(began, failure);
                throw failure;
            }
            verified(began);
        }
    }

    /** Completes once {@link #cover} would return or fail at once. Never blocks. */
    CompletableFuture<@Nullable Void> whenCovered(long moment) {
        if (covers(moment)) {
            return DONE;
        }
        var own = new Round(new CompletableFuture<>(), moment);
        Round open = next.getAndUpdate(now -> now == null ? own : new Round(now.over, later(now.moment, moment)));
        if (open != null) {
            return open.over;
        }
        prober.execute(this::runRound);
        return own.over;
    }

    /** The state has been shown to hold all that was acknowledged before this moment. */
    void verified(long moment) {
        coveredUntil.accumulateAndGet(moment, Probes::later);
    }

    private void runRound() {
        Round round = Objects.requireNonNull(next.getAndSet(null));
        try {
            cover(round.moment);
        } catch (RuntimeException _) {
            // Each who waited meets it again, where there is a caller to tell.
        } finally {
            round.over.complete(null);
        }
    }

    private boolean isAnswered(long moment) {
        if (covers(moment)) {
            return true;
        }
        Failed last = failed;
        if (last != null && last.began - moment > 0) {
            throw last.cause;
        }
        return false;
    }

    private static long later(long one, long other) {
        return one - other > 0 ? one : other;
    }
}
