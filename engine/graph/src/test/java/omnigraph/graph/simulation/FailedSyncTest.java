package omnigraph.graph.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import omnigraph.graph.disk.Disk;
import omnigraph.graph.disk.Fault;
import omnigraph.graph.disk.Fault.Effect;
import omnigraph.graph.disk.Mount;
import omnigraph.storage.log.CommitLog;
import omnigraph.storage.log.CommitLog.Outcome;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The commit log alone, when the sync of its second entry goes wrong. Each entry is one letter, many times. */
class FailedSyncTest {

    /** More than one sector, so that the next entry's write does not dirty them all. */
    private static final int ENTRY_BYTES = 3000;

    private Disk disk;
    private Mount failing;
    private Mount sound;
    private CommitLog writer;
    private CommitLog other;

    @BeforeEach
    void publishTheFirstEntry(@TempDir Path folder) {
        disk = new Disk(folder);
        failing = disk.mount();
        sound = disk.mount();
        writer = CommitLog.local(failing.top());
        other = CommitLog.local(sound.top());
        assertThat(publish(writer, 1, 'a')).isEqualTo(Outcome.WON);
    }

    @AfterEach
    void close() {
        writer.close();
        other.close();
    }

    @Test
    void theOutcomeIsUnknownAndTheHandleStopsWritingButNotReading() {
        failTheSecondEntry(Effect.FAIL);

        assertThatThrownBy(() -> publish(writer, 2, 'c')).hasMessageContaining("reopened");
        assertThat(publish(other, 3, 'c')).isEqualTo(Outcome.WON);
        assertThat(letters(writer)).containsExactly('a', 'b', 'c');
    }

    @ParameterizedTest
    @EnumSource(names = {"FAIL", "CRASH"})
    void theNextWriterWritesTheRecordAgain(Effect effect) {
        failTheSecondEntry(effect);

        assertThat(publish(other, 2, 'c')).isEqualTo(Outcome.LOST);
        assertThat(publish(other, 3, 'c')).isEqualTo(Outcome.WON);
        assertThat(lettersAfterPowerLoss()).containsExactly('a', 'b', 'c');
    }

    @Test
    void soDoesTheNextToOpenTheLog() {
        failTheSecondEntry(Effect.CRASH);

        try (CommitLog reopened = CommitLog.local(disk.mount().top())) {
            assertThat(letters(reopened)).containsExactly('a', 'b');
        }
        assertThat(lettersAfterPowerLoss()).containsExactly('a', 'b');
    }

    @Test
    void theRecordIsNotServedUntilASyncOfItSucceeds() {
        failTheSecondEntry(Effect.CRASH);
        assertThat(letters(other)).containsExactly('a');

        var _ = sound.arm(Fault.atLogSync(Effect.FAIL, false));
        assertThatThrownBy(() -> publish(other, 2, 'c')).hasMessageContaining("Input/output error");
        assertThat(letters(other)).containsExactly('a');

        assertThat(other.holdingOffRivals(() -> letters(other))).containsExactly('a', 'b');
        assertThat(lettersAfterPowerLoss()).containsExactly('a', 'b');
    }

    private void failTheSecondEntry(Effect effect) {
        var _ = failing.arm(Fault.atLogSync(effect, false));
        assertThat(publish(writer, 2, 'b')).isEqualTo(Outcome.UNKNOWN);
    }

    private List<Character> lettersAfterPowerLoss() {
        disk.cutPower();
        disk.restorePower(new Random(1));
        try (CommitLog log = CommitLog.local(disk.mount().top())) {
            return letters(log);
        }
    }

    private static Outcome publish(CommitLog log, long sequence, char letter) {
        byte[] payload = new byte[ENTRY_BYTES];
        Arrays.fill(payload, (byte) letter);
        return log.publish(sequence, payload);
    }

    private static List<Character> letters(CommitLog log) {
        List<Character> letters = new ArrayList<>();
        log.read(1, entry -> letters.add((char) entry.payload()[0]));
        return letters;
    }
}
