package omnigraph.graph.state;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.cache.Blocking;
import omnigraph.storage.log.CommitLog;

/** Remembers the newest state that this process has seen. The log decides what that is. */
public final class Coordinator {
    private final CommitLog log;
    private final Checkpoints checkpoints;
    private final AtomicReference<GraphState> state = new AtomicReference<>();
    private final Object probing = new Object();
    private volatile long probesStarted;
    private long lastProbeFinished;

    public Coordinator(CommitLog log, Checkpoints checkpoints) {
        this.log = log;
        this.checkpoints = checkpoints;
        checkpoints.withNewest(saved -> {
            state.set(saved);
            requireEntry(saved.sequence());
            state.set(probe().warm());
        });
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
        return Objects.requireNonNull(state.get());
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

    /** The graph as a commit left it. One that is published and in memory needs no probe, unless that is known to be due. */
    public Head headAt(String commit, Blocking blocking) {
        GraphState now = current();
        Head known = now.headIfKnown(commit);
        if (known != null && !log.isKnownStale(now.sequence())) {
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
                catchUp();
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

    /**
     * Brings another state as far as {@code sequence}, which the log has reached.
     *
     * @param ahead is given each event, and the state to which it is about to be applied
     */
    public GraphState advance(GraphState start, long sequence, BiConsumer<GraphState, Event> ahead) {
        GraphState[] reached = {start};
        log.read(start.sequence() + 1, sequence, entry -> reached[0] = replay(reached[0], entry, ahead));
        return reached[0];
    }

    /** The events after one entry up to another, which the log has reached. */
    public void forEachEvent(long afterSequence, long sequence, Consumer<Event> action) {
        log.read(
                afterSequence + 1,
                sequence,
                entry -> Decoder.entry(entry.payload()).forEach(action));
    }

    /** A handle that slept through a cleanup finds entries or pages gone, and goes on from the newest checkpoint. */
    private void catchUp() {
        while (true) {
            try {
                log.read(current().sequence() + 1, this::follow);
                return;
            } catch (GraphException failure) {
                if (failure.code() != ErrorCode.CORRUPT) {
                    throw failure;
                }
                checkpoints.withNewest(saved -> {
                    if (saved.sequence() <= current().sequence()) {
                        throw failure;
                    }
                    install(saved.replacing(current()));
                });
            }
        }
    }

    private void follow(CommitLog.Entry entry) {
        GraphState before = current();
        // Our own writer may have installed this entry meanwhile.
        if (entry.sequence() == before.sequence() + 1) {
            install(replay(before, entry, (_, _) -> {}));
        }
    }

    private static GraphState replay(GraphState before, CommitLog.Entry entry, BiConsumer<GraphState, Event> ahead) {
        GraphState after = before;
        for (Event event : Decoder.entry(entry.payload())) {
            ahead.accept(after, event);
            after = after.apply(event, Map.of());
        }
        return after.entered(entry.payload().length);
    }

    private void install(GraphState next) {
        // A slow probe can finish after a newer commit and must not hide it.
        state.updateAndGet(now -> next.sequence() > now.sequence() ? next : now);
    }
}
