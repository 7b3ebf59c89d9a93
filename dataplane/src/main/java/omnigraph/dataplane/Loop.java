package omnigraph.dataplane;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.vertx.core.internal.ContextInternal;
import java.util.concurrent.TimeUnit;
import omnigraph.admission.Turns;
import org.jspecify.annotations.Nullable;

/** One event loop, as its connections share it. */
final class Loop {
    private static final int PROMPT_REFUSALS_A_SECOND = 100;

    final ContextInternal context;
    final Turns turns;
    private final Multiset<@Nullable String> refused = HashMultiset.create();

    Loop(ContextInternal context) {
        this.context = context;
        // Netty runs plain tasks until none is left, but looks at its sockets before one that was scheduled meanwhile.
        turns = new Turns(
                task -> {
                    var _ = context.nettyEventLoop().schedule(() -> context.dispatch(task), 0, TimeUnit.NANOSECONDS);
                },
                System::nanoTime);
    }

    /**
     * Runs the step that sends a 429. Clients that ignore {@code Retry-After} would keep the loop busy refusing them, so
     * an actor that is refused all the time waits that long to hear it.
     */
    void pushBack(@Nullable String actor, Runnable refusal) {
        if (refused.add(actor, 1) < PROMPT_REFUSALS_A_SECOND) {
            turns.take(actor, refusal);
        } else {
            long millis = TimeUnit.SECONDS.toMillis(ErrorResponse.RETRY_AFTER_SECONDS);
            context.setTimer(millis, _ -> turns.take(actor, refusal));
        }
    }

    void beginSecond() {
        refused.clear();
    }
}
