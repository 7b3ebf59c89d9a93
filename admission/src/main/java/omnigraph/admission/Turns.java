package omnigraph.admission;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Shares the time of one event loop among actors. Only that loop may call it.
 *
 * <p>Between two looks at its sockets the loop works for a short slice. What does not fit waits in its actor's line,
 * and the lines take turns. A client sends again only once it is answered, so however many connections an actor has,
 * each look finds only a few of them ready, and another actor's request is seen within a slice.
 */
public final class Turns {
    /** Long enough that a look at the sockets, which takes about a microsecond, is a small part of it. */
    static final long SLICE_NANOS = 100_000;

    private final Executor afterNextLook;
    private final LongSupplier clock;
    private final Map<@Nullable String, Line> lines = new HashMap<>();
    private final Queue<Line> order = new ArrayDeque<>();
    private boolean isScheduled;
    private long sliceEnd;

    private record Line(@Nullable String actor, Queue<Runnable> steps) {}

    public Turns(Executor afterNextLook, LongSupplier nanoClock) {
        this.afterNextLook = afterNextLook;
        this.clock = nanoClock;
    }

    /** Whether the actor may do a step now: it would overtake none of its own, and the slice has time left. */
    public boolean isFree(@Nullable String actor) {
        if (!isScheduled) {
            schedule();
            return true;
        }
        return !lines.containsKey(actor) && hasTime();
    }

    /** Runs the step now or in its turn. It must not throw. */
    public void take(@Nullable String actor, Runnable step) {
        if (isFree(actor)) {
            step.run();
        } else {
            await(actor, step);
        }
    }

    /** For a step that {@link #isFree} has just turned down. The line has no bound: callers hold a permit. */
    public void await(@Nullable String actor, Runnable step) {
        Line line = lines.get(actor);
        if (line == null) {
            line = new Line(actor, new ArrayDeque<>());
            lines.put(actor, line);
            order.add(line);
        }
        line.steps.add(step);
    }

    /** For a step whose cost comes with the next look, such as letting a socket be read again. */
    public void endSlice() {
        sliceEnd = clock.getAsLong();
    }

    private void serve() {
        if (order.isEmpty()) {
            isScheduled = false;
            return;
        }
        beginSlice();
        try {
            do {
                serve(order.remove());
            } while (!order.isEmpty() && hasTime());
        } finally {
            schedule();
        }
    }

    private void serve(Line line) {
        try {
            line.steps.remove().run();
        } finally {
            if (line.steps.isEmpty()) {
                lines.remove(line.actor);
            } else {
                order.add(line);
            }
        }
    }

    private void schedule() {
        isScheduled = true;
        beginSlice();
        afterNextLook.execute(this::serve);
    }

    private void beginSlice() {
        sliceEnd = clock.getAsLong() + SLICE_NANOS;
    }

    private boolean hasTime() {
        return clock.getAsLong() - sliceEnd < 0;
    }
}
