package omnigraph.cluster;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** A task that runs once at a time, and once for all who asked while it was busy. */
final class SharedRun {
    private final Executor executor;
    private final Runnable task;
    private CompletableFuture<Boolean> newest = CompletableFuture.completedFuture(true);
    private boolean hasBegun = true;

    SharedRun(Executor executor, Runnable task) {
        this.executor = executor;
        this.task = task;
    }

    /** Ends as a run that begins after this call does. Never blocks. */
    synchronized CompletableFuture<?> next() {
        if (hasBegun) {
            hasBegun = false;
            newest = newest.handleAsync((_, _) -> run(), executor);
        }
        return newest;
    }

    private boolean run() {
        synchronized (this) {
            hasBegun = true;
        }
        task.run();
        return true;
    }
}
