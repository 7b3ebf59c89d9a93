package omnigraph.storage.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static omnigraph.storage.Faults.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BiConsumer;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.storage.Rivals;
import omnigraph.storage.log.CommitLog.Outcome;
import org.junit.jupiter.api.Test;

abstract class CommitLogContract {
    /** Opens another handle on this test's root. */
    abstract CommitLog open();

    /** How long the logs of these tests get. */
    int entries() {
        return 60;
    }

    @Test
    void aStaleWriterLosesAndChangesNothing() {
        try (CommitLog first = open();
                CommitLog second = open()) {
            assertThat(publish(first, 1, "a")).isEqualTo(Outcome.WON);
            assertThat(publish(second, 1, "b")).isEqualTo(Outcome.LOST);
            assertThat(publish(second, 2, "c")).isEqualTo(Outcome.WON);
            assertThat(first.isKnownLatest(1)).isFalse();
            assertThat(read(first, 1).values()).containsExactly("a", "c");
        }
    }

    @Test
    void readsFromAnyEntry() {
        TreeMap<Long, String> expected = new TreeMap<>();
        try (CommitLog writer = open();
                CommitLog follower = open()) {
            assertThat(read(follower, 1)).isEmpty();
            for (long sequence = 1; sequence <= entries(); sequence++) {
                expected.put(sequence, "x".repeat(sequence == entries() / 3 ? 700_000 : (int) sequence - 1));
                publish(writer, sequence, expected.get(sequence));
            }
            try (CommitLog reopened = open()) {
                for (long from = 1; from <= entries() + 2; from++) {
                    for (CommitLog log : List.of(writer, follower, reopened)) {
                        assertThat(read(log, from)).isEqualTo(expected.tailMap(from));
                    }
                }
            }
        }
    }

    @Test
    void aReadStopsWhereItIsTold() {
        try (CommitLog writer = open();
                CommitLog follower = open()) {
            compete(writer, "w", 60, (_, _) -> {});
            List<Long> seen = new ArrayList<>();

            follower.read(3, 4, entry -> seen.add(entry.sequence()));
            follower.read(9, 8, entry -> seen.add(entry.sequence()));
            follower.read(60, 99, entry -> seen.add(entry.sequence()));

            assertThat(seen).containsExactly(3L, 4L, 60L);
        }
    }

    @Test
    void freedEntriesCanBeNeitherWonNorRead() {
        try (CommitLog cleaner = open();
                CommitLog stalled = open()) {
            publish(stalled, 1, "a");
            compete(cleaner, "w", 60, (_, _) -> {});
            publish(cleaner, 62, "");
            publish(cleaner, 63, "kept");

            cleaner.truncate(63);

            assertThat(publish(stalled, 2, "late")).isEqualTo(Outcome.LOST);
            assertThatThrownBy(() -> read(stalled, 62)).hasMessageContaining("entry 62");
            assertThat(publish(stalled, 64, "woken")).isEqualTo(Outcome.WON);
        }
        try (CommitLog reopened = open()) {
            assertThat(read(reopened, 63).values()).containsExactly("kept", "woken");
        }
    }

    @Test
    void aGapIsRefused() {
        try (CommitLog log = open()) {
            assertThatIllegalArgumentException().isThrownBy(() -> publish(log, 2, "early"));
            assertThat(publish(log, 1, "a")).isEqualTo(Outcome.WON);
        }
    }

    @Test
    void eachEntryHasOneWinnerAmongThreadsAndHandles() throws Exception {
        Map<Long, String> won = new ConcurrentSkipListMap<>();
        try (CommitLog even = open();
                CommitLog odd = open()) {
            Rivals.race(6, racer -> {
                compete(racer % 2 == 0 ? even : odd, "racer" + racer, entries() / 2, won::put);
                return racer;
            });

            // A log may add empty entries of its own.
            assertThat(Maps.filterValues(read(even, 1), payload -> !payload.isEmpty()))
                    .hasSize(3 * entries())
                    .isEqualTo(won);
        }
    }

    @Test
    void aReaderMayUseTheLog() {
        List<Outcome> outcomes = new ArrayList<>();
        try (CommitLog log = open()) {
            publish(log, 1, "a");

            log.read(1, 1, entry -> outcomes.add(publish(log, entry.sequence() + 1, "b")));
        }

        assertThat(outcomes).containsExactly(Outcome.WON);
    }

    @Test
    void aClosedHandleRefusesWorkAndLeavesOthersAlone() {
        try (CommitLog other = open()) {
            CommitLog log = open();
            publish(log, 1, "a");
            log.close();
            log.close();

            assertThat(log.isKnownLatest(1)).isFalse();
            assertFails(ErrorCode.UNAVAILABLE, () -> publish(log, 2, "b"));
            assertFails(ErrorCode.UNAVAILABLE, () -> read(log, 1));
            assertThat(publish(other, 2, "b")).isEqualTo(Outcome.WON);
        }
    }

    /** Publishes {@code count} entries, reading to the end after each loss, as a graph does. */
    static void compete(CommitLog log, String name, int count, BiConsumer<Long, String> onWin) {
        long next = 1;
        for (int done = 0; done < count; ) {
            String payload = name + "-" + done;
            if (publish(log, next, payload) == Outcome.WON) {
                onWin.accept(next++, payload);
                done++;
            } else {
                next = read(log, next).lastKey() + 1;
            }
        }
    }

    static Outcome publish(CommitLog log, long sequence, String payload) {
        return log.publish(sequence, payload.getBytes(UTF_8));
    }

    static NavigableMap<Long, String> read(CommitLog log, long from) {
        TreeMap<Long, String> entries = new TreeMap<>();
        log.read(from, entry -> {
            assertThat(entry.sequence()).isEqualTo(from + entries.size());
            entries.put(entry.sequence(), new String(entry.payload(), UTF_8));
        });
        return entries;
    }
}
