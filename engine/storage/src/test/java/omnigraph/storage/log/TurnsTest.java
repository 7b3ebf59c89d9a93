package omnigraph.storage.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.UUID;
import omnigraph.storage.log.Slot.Kind;
import org.junit.jupiter.api.Test;

class TurnsTest {
    private static final Duration ROUND_TRIP = Duration.ofMillis(30);
    private static final UUID WE = new UUID(0, 1), B = new UUID(0, 2), C = new UUID(0, 3);

    private long now;
    private final Turns turns = new Turns(WE, () -> now);

    @Test
    void aLoneWriterNeverWaits() {
        for (int i = 0; i < 5; i++) {
            assertThat(turns.isOurs()).isTrue();
            win();
        }
    }

    @Test
    void busyWritersGoRound() {
        see(B, Kind.ENTRY, true);
        see(C, Kind.ENTRY, true);
        win();

        assertThat(turns.isOurs()).isFalse();
        see(B, Kind.ENTRY, true);
        assertThat(turns.isOurs()).isFalse();
        see(C, Kind.ENTRY, true);
        assertThat(turns.isOurs()).isTrue();
    }

    @Test
    void nobodyWaitsForAWriterThatWantsNoMore() {
        see(B, Kind.ENTRY, false);
        win();

        assertThat(turns.isOurs()).isTrue();
    }

    @Test
    void aWriterThatLetsItsTurnPassIsWaitedForOnce() {
        see(B, Kind.TURN_REQUEST, true);
        win();
        assertThat(turns.isOurs()).isFalse();

        look(Duration.ofMillis(200));
        assertThat(turns.isOurs()).isTrue();
        win();
        assertThat(turns.isOurs()).isTrue();
    }

    @Test
    void aSlowWriterGetsTheTimeThatItAsksFor() {
        turns.follow(slowRequestOf(B));
        win();

        look(Duration.ofSeconds(2));
        assertThat(turns.isOurs()).isFalse();
        look(Duration.ofMillis(200));
        assertThat(turns.isOurs()).isTrue();
    }

    @Test
    void whereWritersAlternateEachLooksBeforeItPublishes() {
        win();
        see(B, Kind.ENTRY, false);
        win();
        now += Duration.ofSeconds(1).toNanos();

        assertThat(turns.isOurs()).isFalse();
        look(ROUND_TRIP);
        assertThat(turns.isOurs()).isTrue();
    }

    @Test
    void anOccasionalWriterDoesNotProlongTheTurnOfOneThatHasGone() {
        turns.follow(slowRequestOf(B));
        win();

        for (int i = 0; i < 5; i++) {
            look(Duration.ofMillis(500));
            see(C, Kind.ENTRY, false);
        }

        assertThat(turns.isOurs()).isTrue();
    }

    @Test
    void anOccasionalWriterWaitsOnlyForOneThatHasAsked() {
        see(C, Kind.ENTRY, true);
        assertThat(turns.isOurs()).isTrue();

        turns.follow(slowRequestOf(B));
        look(Duration.ofSeconds(1));
        assertThat(turns.isOurs()).isFalse();

        see(B, Kind.ENTRY, true);
        assertThat(turns.isOurs()).isTrue();
    }

    @Test
    void anOccasionalWriterGoesOnceTheTurnThatWasAskedForIsOver() {
        turns.follow(slowRequestOf(B));

        look(Duration.ofMillis(2100));

        assertThat(turns.isOurs()).isTrue();
    }

    @Test
    void readsBesideASlowWriteDoNotShortenTheTurnThatItAsksFor() {
        var _ = turns.lost(ROUND_TRIP.toNanos());
        assertThat(turns.isOurs()).isTrue();

        look(Duration.ofSeconds(1));

        assertThat(turns.turn()).isGreaterThan(Duration.ofSeconds(2));
    }

    private static Slot slowRequestOf(UUID writer) {
        return new Slot(0, writer, Kind.TURN_REQUEST, true, Duration.ofSeconds(2), new byte[0]);
    }

    private void win() {
        now += ROUND_TRIP.toNanos();
        turns.follow(new Slot(0, WE, Kind.ENTRY, true, Duration.ZERO, new byte[0]));
        turns.won(ROUND_TRIP.toNanos());
    }

    private void see(UUID writer, Kind kind, boolean wantsNext) {
        look(ROUND_TRIP);
        turns.follow(new Slot(0, writer, kind, wantsNext, ROUND_TRIP.multipliedBy(3), new byte[0]));
    }

    private void look(Duration after) {
        now += after.toNanos();
        turns.sawEnd();
    }
}
