package omnigraph.storage.log;

import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.storage.store.FailureClass;
import omnigraph.storage.store.Failures;
import omnigraph.storage.store.ObjectStore;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A log in which each entry is one object, created by one conditional PUT. A writer has to read the last entry before it
 * can win the next, so that is where it learns of a fence and of rivals who wait, at no request more.
 */
final class ObjectCommitLog implements CommitLog {
    /** How often a handle renews its fence, and makes sure that its graph has not been deleted. */
    static final Duration CHECK_PERIOD = Duration.ofSeconds(5);

    private static final int CHECKS_IN_A_HEARTBEAT = 3;
    private static final long ENTRY_COST_BYTES = 16 << 10;
    private static final int NEAREST_TURN_REQUEST = 4, FARTHEST_TURN_REQUEST = 256;

    /** Enough to see past the turn requests that may lie beyond the end. */
    private static final int HIGHEST_LISTED = 8;

    private static final byte[] EMPTY = {};

    private final ObjectStore store;
    private final UUID self = UUID.randomUUID();
    private final Turns turns = new Turns(self, System::nanoTime);
    private final Heartbeat heartbeat;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Thread.ofVirtual().factory());

    private volatile @Nullable Slots slots;
    private volatile End end = new End(0, null);
    private volatile long lastFound;
    private volatile long turnRequestedAt;
    private volatile boolean hasReachedEnd;
    private volatile boolean graphIsGone;
    private volatile boolean checksWhenIdle = true;
    private volatile boolean wasUsed;
    private volatile boolean closed;

    /** The last slot that this handle knows, and the writer that claims a fence there. */
    private record End(long sequence, @Nullable UUID fencer) {}

    @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failures.
    ObjectCommitLog(ObjectStore store, Duration checkPeriod) {
        this.store = store;
        this.heartbeat = new Heartbeat(store, self, checkPeriod.multipliedBy(CHECKS_IN_A_HEARTBEAT));
        long millis = checkPeriod.toMillis();
        timer.scheduleWithFixedDelay(this::checkInBackground, millis, millis, TimeUnit.MILLISECONDS);
    }

    static boolean exists(ObjectStore store) {
        Slots slots = Slots.find(store);
        return slots != null && slots.isTaken(1);
    }

    @Override
    public Outcome publish(long sequence, byte[] payload) {
        checkOpen();
        if (sequence > end.sequence + 1) {
            readToEnd();
            if (sequence > end.sequence + 1) {
                throw new IllegalArgumentException("entry %d would leave a gap".formatted(sequence));
            }
        }
        if (isFencedOut()) {
            throw CommitLog.writerBusy();
        }
        Slot.Kind kind = heartbeat.isStarted() ? Slot.Kind.FENCED_ENTRY : Slot.Kind.ENTRY;
        Duration turn = payload.length == 0 ? turns.patience() : turns.turn();
        var slot = new Slot(sequence, self, kind, turns.wantsNext(), turn, payload);
        long began = System.nanoTime();
        Outcome outcome = sequence <= end.sequence ? Outcome.LOST : take(slot);
        long took = System.nanoTime() - began;
        if (outcome == Outcome.WON) {
            follow(slot);
            turns.won(took);
        } else if (outcome == Outcome.LOST && turns.lost(took) && turnRequestedAt <= end.sequence) {
            requestTurn(slot.turn());
        }
        return outcome;
    }

    @Override
    public <T> T holdingOffRivals(Supplier<T> action) {
        return action.get();
    }

    @Override
    public boolean isOurTurn() {
        return turns.isOurs();
    }

    /** A PUT that timed out may still be on its way to the first free slot, so that slot must be taken. */
    @Override
    public void settleDoubts() {
        readToEnd();
        if (publish(end.sequence + 1, EMPTY) == Outcome.UNKNOWN) {
            throw new GraphException(
                    ErrorCode.UNAVAILABLE,
                    "the store did not answer, so an earlier sending of this write may yet land");
        }
    }

    @Override
    public void requireWritable() {
        checkLife();
        checkOpen();
    }

    @Override
    public void read(long fromSequence, long toSequence, Consumer<Entry> each) {
        checkOpen();
        Slots found = slotsIfBegun();
        if (found == null) {
            return;
        }
        boolean seeksEnd = toSequence > Math.max(fromSequence, end.sequence);
        long proven = seeksEnd && !hasReachedEnd ? highestEntry(found) : end.sequence;
        long news = Math.max(lastFound + 1, turns.isContending() ? 2 : 1);
        var reader = new SlotReader(found, fromSequence, toSequence, Math.max(0, proven - fromSequence + 1) + news);
        long next = fromSequence;
        for (Slot slot; (slot = reader.next()) != null; next++) {
            follow(slot);
            each.accept(new Entry(next, slot.payload()));
        }
        if (next <= toSequence) {
            if (next <= proven) {
                checkLife();
                checkOpen();
                throw Failures.corrupt(found.place(next), "it is missing, though later entries are there");
            }
            hasReachedEnd |= seeksEnd;
            lastFound = Math.max(0, next - Math.max(fromSequence, proven + 1));
            turns.sawEnd();
        }
    }

    @Override
    public void truncate(long sequence) {
        begunSlots().freeBefore(sequence);
    }

    @Override
    public long freeableBytes() {
        return begunSlots().bytesUpTo(end.sequence);
    }

    @Override
    public long entryCostBytes() {
        return ENTRY_COST_BYTES;
    }

    @Override
    public boolean isOpenElsewhere() {
        return true;
    }

    @Override
    public boolean isKnownLatest(long sequence) {
        return false;
    }

    @Override
    public boolean isKnownStale(long sequence) {
        return sequence < end.sequence || graphIsGone;
    }

    /** The fence is taken by winning an entry that claims it, so the log decides among rivals. */
    @Override
    public boolean fence() {
        while (!self.equals(end.fencer)) {
            readToEnd();
            if (isFencedOut()) {
                return false;
            }
            heartbeat.start();
            if (end.sequence == 0) {
                // The entry that creates the graph will claim it.
                return true;
            }
            if (isOurTurn()) {
                var _ = publish(end.sequence + 1, EMPTY);
            }
        }
        return true;
    }

    @Override
    public boolean isFencedOut() {
        UUID fencer = end.fencer;
        return fencer != null && !fencer.equals(self) && heartbeat.isAlive(fencer);
    }

    @Override
    public void checkOnlyWhenUsed() {
        checksWhenIdle = false;
        wasUsed = false;
    }

    @Override
    public void close() {
        closed = true;
        timer.shutdownNow();
        try {
            heartbeat.stop();
        } catch (GraphException failure) {
            LoggerFactory.getLogger(CommitLog.class).warn("The single writer's fence stays until it expires", failure);
        }
    }

    private Outcome take(Slot slot) {
        Slots begun = begunSlots();
        try {
            boolean won = turns.hasMetRivals() ? begun.race(slot, turns.patience()) : begun.take(slot);
            return won ? Outcome.WON : Outcome.LOST;
        } catch (GraphException failure) {
            if (FailureClass.of(failure) != FailureClass.UNKNOWN) {
                throw failure;
            }
            LoggerFactory.getLogger(CommitLog.class).warn("Entry {} may or may not stand", slot.sequence(), failure);
            return Outcome.UNKNOWN;
        }
    }

    /** The writer that keeps winning reads nothing, but it cannot miss what lies in its way. */
    private void requestTurn(Duration turn) {
        for (int ahead = NEAREST_TURN_REQUEST; ahead <= FARTHEST_TURN_REQUEST; ahead *= 4) {
            var request = new Slot(end.sequence + ahead, self, Slot.Kind.TURN_REQUEST, true, turn, EMPTY);
            if (begunSlots().race(request, turns.patience())) {
                turnRequestedAt = request.sequence();
                return;
            }
        }
    }

    private synchronized void follow(Slot slot) {
        if (slot.sequence() > end.sequence) {
            turns.follow(slot);
            end = new End(
                    slot.sequence(),
                    switch (slot.kind()) {
                        case ENTRY -> null;
                        case FENCED_ENTRY -> slot.writer();
                        case TURN_REQUEST -> end.fencer;
                    });
        }
    }

    /** Others may have freed what lies between, so it skips ahead when it meets a tombstone. */
    private void readToEnd() {
        try {
            read(end.sequence + 1, _ -> {});
        } catch (GraphException failure) {
            if (failure.code() != ErrorCode.CORRUPT) {
                throw failure;
            }
            read(highestEntry(begunSlots()), _ -> {});
        }
    }

    /** A reader that stops short of it has met a hole, and not the end. */
    private static long highestEntry(Slots slots) {
        for (long sequence : slots.highest(HIGHEST_LISTED)) {
            Slot slot = slots.read(sequence);
            if (slot != null && slot.kind() != Slot.Kind.TURN_REQUEST) {
                return sequence;
            }
        }
        return 0;
    }

    private @Nullable Slots slotsIfBegun() {
        Slots known = slots;
        if (known == null && (known = Slots.find(store)) != null) {
            slots = known;
        }
        return known;
    }

    private Slots begunSlots() {
        Slots known = slotsIfBegun();
        if (known == null) {
            known = Slots.begin(store);
            slots = known;
        }
        return known;
    }

    private void checkInBackground() {
        try {
            if (checksWhenIdle || wasUsed || heartbeat.isStarted()) {
                checkLife();
                wasUsed = false;
            }
            if (!graphIsGone) {
                heartbeat.renew();
            }
        } catch (RuntimeException failure) {
            LoggerFactory.getLogger(CommitLog.class).debug("Could not reach the log's store", failure);
        }
    }

    private void checkLife() {
        Slots known = slots;
        if (known != null && !known.isCurrent()) {
            graphIsGone = true;
        }
    }

    private void checkOpen() {
        wasUsed = true;
        if (closed) {
            throw new GraphException(ErrorCode.UNAVAILABLE, "the graph is closed");
        }
        if (graphIsGone) {
            throw new GraphException(ErrorCode.NOT_FOUND, "the graph has been deleted or replaced since it was opened");
        }
    }
}
