package omnigraph.graph.state;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.cache.Blocking;
import omnigraph.storage.log.CommitLog;

/** Remembers the newest state that this process has seen. The log decides what that is. */
public final class Coordinator {
    private final CommitLog log;
    private final AtomicReference<GraphState> state;
    private final Object probing = new Object();
    private volatile long probesStarted;
    private long lastProbeFinished;

    public Coordinator(CommitLog log, Checkpoints checkpoints) {
        this.log = log;
        this.state = new AtomicReference<>(checkpoints.restore());
        requireEntry(current().sequence());
        state.set(probe().warm());
    }

    /** A checkpoint proves that the log once reached it. */
    private void requireEntry(long sequence) {
        List<CommitLog.Entry> found = new ArrayList<>();
        log.read(sequence, sequence, found::add);
        if (sequence > 0 && found.isEmpty()) {
            throw new GraphException(
                    ErrorCode.CORRUPT,
                    "the commit log ends before its checkpoint at entry %d; restore the graph from a backup"
                            .formatted(sequence));
        }
    }

    /** May lack the commits of other processes. */
    public GraphState current() {
        return state.get();
    }

    /** Holds every commit that any process acknowledged before this call. */
    public GraphState fresh(Blocking blocking) {
        GraphState known = current();
        if (log.isKnownLatest(known.sequence())) {
            return known;
        }
        blocking.check();
        return probe();
    }

    /** The graph as a commit left it. One that is published and in memory needs no probe. */
    public Head headAt(String commit, Blocking blocking) {
        Head known = current().headIfKnown(commit);
        if (known != null) {
            return known;
        }
        blocking.check();
        GraphState latest = fresh(blocking);
        return latest.headAt(latest.commit(commit).position());
    }

    /** For a writer, whose publish will show whether this is the newest. It saves a round trip to an object store. */
    public GraphState likelyFresh() {
        GraphState known = current();
        return log.isKnownStale(known.sequence()) ? probe() : known;
    }

    /** Reads the end of the log. Callers who wait together share the first probe that starts after they arrived. */
    public GraphState probe() {
        long startedBeforeArrival = probesStarted;
        synchronized (probing) {
            if (lastProbeFinished <= startedBeforeArrival) {
                long probe = probesStarted + 1;
                probesStarted = probe;
                log.read(current().sequence() + 1, this::follow);
                lastProbeFinished = probe;
            }
        }
        return current();
    }

    /** Tries to make {@code next} the graph's state. {@code entry} is what leads to it from the state before. */
    public CommitLog.Outcome publish(GraphState next, byte[] entry) {
        CommitLog.Outcome outcome = log.publish(next.sequence(), entry);
        if (outcome == CommitLog.Outcome.WON) {
            install(next);
        }
        return outcome;
    }

    /** Gives the action the newest state, and keeps other processes from committing meanwhile where the store can. */
    public boolean withTurn(Predicate<GraphState> action) {
        return log.holdingOffRivals(() -> action.test(probe()));
    }

    private void follow(CommitLog.Entry entry) {
        GraphState before = current();
        // Our own writer may have installed this entry meanwhile.
        if (entry.sequence() == before.sequence() + 1) {
            install(replay(before, entry));
        }
    }

    private static GraphState replay(GraphState before, CommitLog.Entry entry) {
        GraphState after = before;
        for (Event event : Decoder.entry(entry.payload())) {
            after = after.apply(event, Map.of());
        }
        return after.entered(entry.payload().length);
    }

    private void install(GraphState next) {
        // A slow probe can finish after a newer commit and must not hide it.
        state.updateAndGet(now -> next.sequence() > now.sequence() ? next : now);
    }
}
