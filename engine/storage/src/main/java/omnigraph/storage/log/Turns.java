package omnigraph.storage.log;

import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.Set;
import java.util.UUID;
import java.util.function.LongSupplier;

/**
 * Decides when one handle goes for the next slot. The winner of a slot hears of it a round trip before anyone else, so
 * in a free race it would win for ever. Instead, all writers derive the same line from the log: whoever publishes and
 * wants more goes to its back, as does whoever asks for a turn, and whoever lets a turn pass drops out. A writer that
 * is not in the line goes at once, unless someone has had to ask.
 *
 * <p>This is courtesy only. The slot goes to the first PUT, whatever the line says.
 */
final class Turns {
    /** To see the log's end and then publish takes up to this many round trips. */
    private static final int ROUND_TRIPS_IN_A_TURN = 3;

    private static final long SLACK_NANOS = Duration.ofMillis(10).toNanos();
    private static final long MAX_WORK_NANOS = Duration.ofSeconds(5).toNanos();

    /** Until a handle has won, it goes by requests that may have been held up by setting up or by a race. */
    private static final long MAX_FIRST_ROUND_TRIP_NANOS =
            Duration.ofMillis(200).toNanos();

    private static final int LOSSES_BEFORE_ASKING = 2;

    private final UUID self;
    private final LongSupplier clock;

    /** With the time that each has asked for. */
    private final SequencedMap<UUID, Duration> line = new LinkedHashMap<>();

    /** Those in the line who have asked for their place. */
    private final Set<UUID> askers = new HashSet<>();

    private long roundTrip;
    private long movedAt;
    private long sawEndAt;
    private long wentAt;
    private long wonAt;
    private long wantedAt;
    private boolean isWanting;
    private boolean hasWon;
    private boolean lastWasARivals;
    private boolean followedARival;
    private int losses;
    private boolean hasMetRivals;

    /** {@code clock} is in nanoseconds. */
    Turns(UUID self, LongSupplier clock) {
        this.self = self;
        this.clock = clock;
        sawEndAt = clock.getAsLong();
        wentAt = sawEndAt;
    }

    /** Takes each new slot, in order. */
    synchronized void follow(Slot slot) {
        boolean wasInLine = line.containsKey(slot.writer());
        // Entries from outside must not restart the wait, or it might never end for a writer that has gone.
        if (wasInLine || slot.wantsNext()) {
            movedAt = clock.getAsLong();
        }
        if (slot.kind() == Slot.Kind.TURN_REQUEST) {
            line.put(slot.writer(), slot.turn());
            askers.add(slot.writer());
            return;
        }
        while (line.containsKey(slot.writer())) {
            line.pollFirstEntry();
        }
        // A writer from outside has waited them out.
        askers.removeIf(asker -> !wasInLine || !line.containsKey(asker));
        if (slot.wantsNext()) {
            line.put(slot.writer(), slot.turn());
        }
        boolean isOurs = slot.writer().equals(self);
        if (isOurs) {
            followedARival = lastWasARivals && hasWon;
        }
        lastWasARivals = !isOurs;
        hasMetRivals |= hasWon && !isOurs;
    }

    synchronized void sawEnd() {
        sawEndAt = clock.getAsLong();
    }

    synchronized boolean isOurs() {
        long now = want();
        if (followedARival && now - sawEndAt > roundTrip + SLACK_NANOS) {
            // Where writers alternate, a look is cheaper than a lost slot and then a look.
            return false;
        }
        if (now - movedAt < turnsAhead()) {
            return false;
        }
        wentAt = now;
        return true;
    }

    /** Whether the coming entry follows so closely on our last that there will probably be another. */
    synchronized boolean wantsNext() {
        want();
        return hasWon && wantedAt - wonAt < patience().toNanos();
    }

    /** How long others should wait for us. Whatever we did since our turn came, we may have to do again. */
    synchronized Duration turn() {
        long work = losses > 0 || followedARival ? clock.getAsLong() - wentAt : 0;
        return patience().plusNanos(Math.min(2 * work, MAX_WORK_NANOS));
    }

    synchronized void won(long tookNanos) {
        // A slow request or a large entry should not make everyone's turn long.
        roundTrip = hasWon
                ? (7 * roundTrip + Math.min(tookNanos, 4 * roundTrip)) / 8
                : Math.min(tookNanos, MAX_FIRST_ROUND_TRIP_NANOS);
        wonAt = clock.getAsLong();
        sawEndAt = wonAt;
        hasWon = true;
        isWanting = false;
        losses = 0;
    }

    /** Whether it is time to ask for a turn. */
    synchronized boolean lost(long tookNanos) {
        roundTrip = hasWon ? roundTrip : Math.min(Math.max(roundTrip, tookNanos), MAX_FIRST_ROUND_TRIP_NANOS);
        hasMetRivals = true;
        return ++losses >= LOSSES_BEFORE_ASKING;
    }

    /** Whether this handle has something to publish, and expects others to get in first. */
    synchronized boolean isContending() {
        return isWanting && (followedARival || losses > 0 || line.size() > 1);
    }

    /** At any time, and not just now. */
    synchronized boolean hasMetRivals() {
        return hasMetRivals;
    }

    /** How long this handle's turn lasts, if its entry is ready. */
    synchronized Duration patience() {
        return Duration.ofNanos(ROUND_TRIPS_IN_A_TURN * roundTrip + SLACK_NANOS);
    }

    /** How long those may take who go before us. */
    private long turnsAhead() {
        if (!line.containsKey(self) && askers.isEmpty()) {
            return 0;
        }
        return line.entrySet().stream()
                .takeWhile(waiting -> !waiting.getKey().equals(self))
                .mapToLong(waiting -> waiting.getValue().toNanos() + roundTrip)
                .sum();
    }

    private long want() {
        long now = clock.getAsLong();
        if (!isWanting) {
            isWanting = true;
            wantedAt = now;
        }
        return now;
    }
}
