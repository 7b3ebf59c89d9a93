package omnigraph.graph.state;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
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
    /** A commit does not change, but a cleanup may move or remove it, and waits longer than this for its readers. */
    private static final Duration PINNED_STALENESS = Duration.ofSeconds(5);

    /** A response that streams for long stops relying on the probe that it began with. */
    private static final Duration ARRIVAL_LIFE = Duration.ofSeconds(1);

    /** A handle that is this many entries behind looks for a checkpoint to go on from. */
    private static final long FAR_BEHIND = 1024;

    /** When the request that this thread works for arrived. It is owed no commit that was acknowledged later. */
    private static final ScopedValue<Long> ARRIVAL = ScopedValue.newInstance();

    private final CommitLog log;
    private final Checkpoints checkpoints;
    private final AtomicReference<GraphState> state = new AtomicReference<>();
    private final Probes probes;

    public Coordinator(CommitLog log, Checkpoints checkpoints, ThreadFactory probeThread) {
        this.log = log;
        this.checkpoints = checkpoints;
        this.probes = new Probes(this::catchUp, probeThread);
        checkpoints.withNewest(saved -> {
            state.set(saved);
            requireEntry(saved.sequence());
            state.set(probe().warm());
        });
    }

    /** A checkpoint proves that the log once reached it. */
    private void requireEntry(long sequence) {
        List<CommitLog.Entry> found = new ArrayList<>();
        log.read(Math.max(1, sequence), sequence, found::add);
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

    /** Holds every commit that any process acknowledged before this call, or before its {@link #onceFresh request}. */
    public GraphState fresh(Blocking blocking) {
        GraphState known = current();
        if (log.isKnownLatest(known.sequence())) {
            return known;
        }
        blocking.checkProbe();
        long now = System.nanoTime();
        long arrival = ARRIVAL.orElse(now);
        probes.cover(arrival);
        probes.cover(now - ARRIVAL_LIFE.toNanos());
        return current();
    }

    /** May lack what other processes acknowledged within the last {@code staleness}. Steady use never waits. */
    public GraphState recent(Duration staleness, Blocking blocking) {
        if (!staleness.isZero()
                && !log.isKnownLatest(current().sequence())
                && !log.isKnownStale(current().sequence())) {
            long now = System.nanoTime();
            if (probes.covers(now - staleness.toNanos())) {
                var _ = probes.whenCovered(now - staleness.toNanos() / 2);
                return current();
            }
        }
        return fresh(blocking);
    }

    /**
     * For the tasks of one request, which arrives now. They hold no thread while they wait for the probe that all
     * waiting requests share, and then find the state {@link #fresh}.
     */
    public Executor onceFresh(Executor pool) {
        if (log.isKnownLatest(current().sequence())) {
            return pool;
        }
        long arrival = System.nanoTime();
        return task -> {
            var _ = probes.whenCovered(arrival)
                    .thenRunAsync(() -> ScopedValue.where(ARRIVAL, arrival).run(task), pool);
        };
    }

    /** Ends as a probe that begins after this call does. Never blocks. */
    public CompletableFuture<?> whenProbed() {
        long now = System.nanoTime();
        return probes.whenCovered(now).thenRun(() -> probes.cover(now));
    }

    /** The graph as a commit left it. One that is published and known here waits for no probe of its own. */
    public Head headAt(String commit, Blocking blocking) {
        Head known = recent(PINNED_STALENESS, blocking).headIfKnown(commit);
        if (known != null) {
            return known;
        }
        blocking.checkProbe();
        GraphState now = knowing(commit);
        return now.headAt(now.commit(commit).position());
    }

    /** A state that is right about this commit. */
    public GraphState knowing(String id) {
        GraphState known = recent(PINNED_STALENESS, Blocking.ALLOWED);
        Commit commit = known.ledger().commit(id);
        return commit != null && commit.kind() == Commit.Kind.PUBLISHED ? known : fresh(Blocking.ALLOWED);
    }

    /** For a writer, whose publish will show whether this is the newest. It saves a round trip to an object store. */
    public GraphState likelyFresh() {
        GraphState known = current();
        return log.isKnownStale(known.sequence()) ? probe() : known;
    }

    /** Reads the end of the log. Callers who wait together share the first probe that starts after they arrived. */
    public GraphState probe() {
        probes.cover(System.nanoTime());
        return current();
    }

    /** Tries to make {@code next} the graph's state. {@code entry} is what leads to it from the state before. */
    public CommitLog.Outcome publish(GraphState next, byte[] entry) {
        long began = System.nanoTime();
        CommitLog.Outcome outcome = log.publish(next.sequence(), entry);
        if (outcome == CommitLog.Outcome.WON) {
            install(next);
            probes.verified(began);
        }
        return outcome;
    }

    /** Gives the action the newest state, and keeps other processes from committing meanwhile where the store can. */
    public boolean withTurn(Predicate<GraphState> action) {
        return log.holdingOffRivals(() -> {
            probe();
            awaitTurn();
            return action.test(current());
        });
    }

    /** Follows the log while other processes have the right of way. Without rivals it returns at once. */
    public void awaitTurn() {
        while (!log.isOurTurn()) {
            probe();
        }
    }

    /** The newest state, in which every write whose outcome was unknown before this call has landed or never will. */
    public GraphState settled() {
        log.settleDoubts();
        return probe();
    }

    /** Fails if this handle can no longer publish. */
    public void requireWritable() {
        log.requireWritable();
    }

    /** What it would cost to open the graph in this state, in bytes of log. */
    public long replayCost(GraphState at) {
        return at.bytesSinceCheckpoint() + (at.sequence() - at.checkpoint().sequence()) * log.entryCostBytes();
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
                long far = current().sequence() + FAR_BEHIND;
                log.read(current().sequence() + 1, far, this::follow);
                if (current().sequence() < far) {
                    return;
                }
                checkpoints.withNewest(saved -> {
                    if (saved.sequence() > far + FAR_BEHIND) {
                        install(saved.replacing(current()));
                    }
                });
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
