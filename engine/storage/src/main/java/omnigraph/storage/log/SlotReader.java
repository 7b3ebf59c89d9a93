package omnigraph.storage.log;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import omnigraph.storage.store.Concurrently;
import org.jspecify.annotations.Nullable;

/**
 * Reads slots in order, asking for more at once the more it finds. One at a time, it would never catch up with a writer
 * that adds an entry in each round trip.
 */
final class SlotReader {
    private static final long MAX_BYTES_AHEAD = 32L << 20;

    private final Slots slots;
    private final long last;
    private final Queue<CompletableFuture<@Nullable Slot>> asked = new ArrayDeque<>();
    private long nextToAsk;
    private long window;
    private long largestBytes = 1;

    /** {@code expected} is how many to ask for at first. */
    SlotReader(Slots slots, long first, long last, long expected) {
        this.slots = slots;
        this.last = last;
        this.nextToAsk = first;
        this.window = expected;
    }

    /** Null after the last that is wanted, or at the first that is not taken. */
    @Nullable
    Slot next() {
        if (asked.isEmpty() && nextToAsk <= last) {
            ask();
        }
        Slot slot = asked.isEmpty() ? null : Concurrently.await(asked.remove());
        if (slot != null) {
            largestBytes = Math.max(largestBytes, slot.payload().length);
        }
        return slot;
    }

    private void ask() {
        long count = Math.clamp(Math.min(window, MAX_BYTES_AHEAD / largestBytes), 1, Slots.MAX_PARALLEL_REQUESTS);
        window = 4 * count;
        for (long i = 0; i < count && nextToAsk <= last; i++) {
            long sequence = nextToAsk++;
            asked.add(
                    count == 1
                            ? CompletableFuture.completedFuture(slots.read(sequence))
                            : CompletableFuture.supplyAsync(() -> slots.read(sequence), Thread::startVirtualThread));
        }
    }
}
