package omnigraph.async;

import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;

/** Runs {@link #step} on an executor after each {@link #wake}, never twice at once, yielding the thread in between. */
abstract class Stepper {
    private final Executor executor;
    private final AtomicInteger wakes = new AtomicInteger();

    Stepper(Executor executor) {
        this.executor = executor;
    }

    enum Next {
        AGAIN,
        WAIT,
        STOP
    }

    abstract Next step();

    final void wake() {
        if (wakes.getAndIncrement() == 0) {
            executor.execute(this::run);
        }
    }

    private void run() {
        int seen = wakes.get();
        boolean again = switch (step()) {
            case AGAIN -> true;
            case WAIT -> wakes.addAndGet(-seen) != 0;
            // The count stays above zero, so no later wake starts a step.
            case STOP -> false;
        };
        if (again) {
            executor.execute(this::run);
        }
    }
}
