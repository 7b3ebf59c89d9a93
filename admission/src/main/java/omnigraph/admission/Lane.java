package omnigraph.admission;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/** Bounds one kind of work, waiting or running, by count and by the memory that it holds. */
public final class Lane {
    private final Budget places;
    private final Budget memory;
    private final Set<Runnable> closeListeners = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    Lane(Limits limits, Limit count, Limit bytes) {
        places = new Budget(limits, count);
        memory = new Budget(limits, bytes);
    }

    /** Never waits: throws OVERLOADED if there is no room, or UNAVAILABLE during shutdown. */
    public Permit admit(@Nullable String actor, long bytes) {
        var permit = new Permit(places.of(actor), memory.of(actor));
        try {
            // Checked once the place is taken, so that a drain which sees an empty lane has missed nobody.
            checkOpen();
            permit.resize(bytes);
            return permit;
        } catch (GraphException refusal) {
            permit.release();
            throw refusal;
        }
    }

    /**
     * Counts memory that it is too late to refuse, even past the limit, so that it keeps new work out.
     *
     * @return what gives it back, to be run once
     */
    public Runnable overdraw(@Nullable String actor, long bytes) {
        Budget.Account account = memory.of(actor);
        account.giveBack(-bytes);
        return () -> account.giveBack(bytes);
    }

    public long inFlight() {
        return places.taken();
    }

    /** How often there was no room. */
    public long refusals() {
        return places.refusals() + memory.refusals();
    }

    public long bytesHeld() {
        return memory.taken();
    }

    public boolean isClosed() {
        return closed;
    }

    public void checkOpen() {
        if (closed) {
            throw new GraphException(ErrorCode.UNAVAILABLE, "the server is shutting down");
        }
    }

    /** For work that would never end by itself. It must also ask {@link #isClosed}, since it may come too late. */
    public void addCloseListener(Runnable listener) {
        closeListeners.add(listener);
    }

    public void removeCloseListener(Runnable listener) {
        closeListeners.remove(listener);
    }

    void close() {
        closed = true;
        closeListeners.forEach(Runnable::run);
    }
}
