package omnigraph.dataplane;

import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.dataplane.Connection.State;
import org.jspecify.annotations.Nullable;

/** Counts the looks, one a second, at which a connection or a stream had not moved. */
final class Stall {
    /** How long a refused client may go on sending, so that it reads the refusal and not a reset. */
    static final int LINGER_SECONDS = 5;

    private State lastState = State.IDLE;
    private long lastProgress;
    private long stillSeconds;

    long seconds() {
        return stillSeconds;
    }

    /** Whether the client has now kept us in this state for too long. A late body is refused here, and is not that. */
    boolean isOverdue(State state, long progress, @Nullable Exchange exchange, Limits limits) {
        stillSeconds = state == lastState && progress == lastProgress ? stillSeconds + 1 : 0;
        lastState = state;
        lastProgress = progress;
        return switch (state) {
            case WORKING -> false;
            case BUFFERING, RECEIVING -> {
                Limit seconds = state == State.BUFFERING ? Limit.BODY_TIMEOUT_SECONDS : Limit.STREAM_IDLE_SECONDS;
                if (exchange != null && stillSeconds >= limits.get(seconds)) {
                    exchange.body().timeOut(seconds);
                }
                yield false;
            }
            case SENDING -> stillSeconds >= limits.get(Limit.STREAM_IDLE_SECONDS);
            case IDLE -> stillSeconds >= limits.get(Limit.KEEP_ALIVE_SECONDS);
            case LINGERING -> stillSeconds >= LINGER_SECONDS;
        };
    }
}
