package omnigraph.storage.log;

import static omnigraph.storage.Faults.assertFails;
import static omnigraph.storage.log.CommitLogContract.publish;
import static omnigraph.storage.log.CommitLogContract.read;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.storage.Faults;
import omnigraph.storage.log.CommitLog.Outcome;
import omnigraph.storage.store.Format;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test starts from a log of three entries, and makes its files what a crash or a bad disk would. */
class LogDamageTest {
    private static final int RECORD_BYTES = Format.OVERHEAD_BYTES + Long.BYTES + "entry 1".length();

    @TempDir
    Path root;

    private Path segment;
    private byte[] whole;

    @BeforeEach
    void publishThreeEntries() throws IOException {
        try (CommitLog log = open()) {
            for (int sequence = 1; sequence <= 3; sequence++) {
                publish(log, sequence, "entry " + sequence);
            }
        }
        segment = segment(1);
        whole = Arrays.copyOf(Files.readAllBytes(segment), 4096);
    }

    @Test
    void aWriteTornAtAnyByteIsCutOff() throws IOException {
        byte[] unsealed = blanked(start(3) + RECORD_BYTES, whole.length);
        for (int tear = start(3); tear < start(3) + RECORD_BYTES; tear++) {
            byte[] headLost = unsealed.clone();
            Arrays.fill(headLost, start(3), tear + 1, (byte) 0);
            byte[] tailLost = blanked(tear, whole.length);
            for (byte[] torn : new byte[][] {Arrays.copyOf(whole, tear), tailLost, headLost}) {
                restore(torn, 2);
                try (CommitLog log = open()) {
                    assertThat(read(log, 1).values()).containsExactly("entry 1", "entry 2");
                    assertThat(publish(log, 3, "")).isEqualTo(Outcome.WON);
                }
                assertHolds("entry 1", "entry 2", "");
            }
        }
    }

    @Test
    void onlyAWriterCutsWhatADeadRivalLeft() throws IOException {
        try (CommitLog log = open()) {
            Faults.overwrite(segment, start(4), Arrays.copyOf(Segment.RECORD.wrap(filled(500)), 400));
            byte[] torn = Files.readAllBytes(segment);

            assertThat(read(log, 3).values()).containsExactly("entry 3");
            assertThat(segment).hasBinaryContent(torn);
            assertThat(publish(log, 4, "d")).isEqualTo(Outcome.WON);
        }
        assertHolds("entry 1", "entry 2", "entry 3", "d");
    }

    @Test
    void aWholeRecordWhoseWriterDiedIsKeptByTheNextWriter() throws IOException {
        restore(blanked(start(3), whole.length), 2);
        try (CommitLog reader = open();
                CommitLog bystander = open()) {
            Faults.overwrite(segment, start(3), Arrays.copyOfRange(whole, start(3), start(3) + RECORD_BYTES));
            assertThat(bystander.isKnownLatest(2)).isTrue();

            assertThat(read(reader, 3)).isEmpty();

            assertThat(publish(reader, 3, "late")).isEqualTo(Outcome.LOST);

            assertThat(bystander.isKnownLatest(2)).isFalse();
            assertThat(read(bystander, 3).values()).containsExactly("entry 3");
        }
    }

    /** A power loss can leave the tip at any earlier value. */
    @ParameterizedTest
    @ValueSource(longs = {0, 3})
    void damageToAnyByteOfAnyEntryIsReportedAndLeftAlone(long tip) throws IOException {
        for (int sequence = 1; sequence <= 3; sequence++) {
            for (int at = start(sequence); at < start(sequence) + RECORD_BYTES; at++) {
                byte[] damaged = whole.clone();
                damaged[at] ^= 0x40;
                restore(damaged, tip);

                assertFails(ErrorCode.CORRUPT, this::open).withMessageContaining("entry " + sequence);
                assertThat(segment).hasBinaryContent(damaged);
            }
        }
    }

    @Test
    void aBlankedEntryIsNotTheEnd() throws IOException {
        restore(blanked(start(2), start(3)), 0);

        assertFails(ErrorCode.CORRUPT, this::open).withMessageContaining("entry 2");
    }

    @Test
    void aFileCutInsideAnAcknowledgedEntryIsDamaged() throws IOException {
        for (int length = start(3) + 1; length < start(3) + RECORD_BYTES; length++) {
            restore(Arrays.copyOf(whole, length), 3);

            assertFails(ErrorCode.CORRUPT, this::open).withMessageContaining("entry 3");
        }
    }

    @Test
    void damageUnderARunningHandleIsReported() throws IOException {
        try (CommitLog behind = open();
                CommitLog writer = open()) {
            publish(writer, 4, "entry 4");
            Faults.flipByte(segment, start(4) + 22);

            assertFails(ErrorCode.CORRUPT, () -> read(behind, 4));
            assertFails(ErrorCode.CORRUPT, () -> read(writer, 1));
            assertFails(ErrorCode.CORRUPT, () -> publish(behind, 5, "e"));
        }
    }

    @Test
    void damageToTheHeaderIsReported() throws IOException {
        for (int at = 0; at < start(1) - Segment.SEAL_BYTES; at++) {
            Faults.flipByte(segment, at);
            assertFails(ErrorCode.CORRUPT, this::open);
            Faults.flipByte(segment, at);
        }
    }

    @Test
    void aMissingOrShortOlderSegmentIsReportedWhenItIsRead() throws IOException {
        try (CommitLog log = open()) {
            for (int sequence = 4; sequence <= 6; sequence++) {
                log.publish(sequence, filled(1000));
            }
        }
        try (CommitLog log = open()) {
            Files.delete(segment(5));
            assertFails(ErrorCode.CORRUPT, () -> read(log, 1)).withMessageContaining("entry 5");
            Files.write(segment, whole);
            assertFails(ErrorCode.CORRUPT, () -> read(log, 1)).withMessageContaining("entry 4");
            assertThat(read(log, 6)).hasSize(1);
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {-1, 0, 2, 99})
    void aWrongTipIsCorrected(long tip) throws IOException {
        restore(whole, tip);

        assertHolds("entry 1", "entry 2", "entry 3");
    }

    @Test
    void aNewerFormatIsRefusedAndLeftAlone() throws IOException {
        byte[] newer = Faults.ofNextVersion(Segment.RECORD.wrap(filled(20)));
        try (CommitLog log = open()) {
            Faults.overwrite(segment, start(4), newer);

            assertFails(ErrorCode.UNSUPPORTED_FORMAT, () -> publish(log, 4, "d"));
        }
        assertFails(ErrorCode.UNSUPPORTED_FORMAT, this::open);
        Files.write(segment, Faults.ofNextVersion(new Format("OGLS").wrap(filled(99))));
        assertFails(ErrorCode.UNSUPPORTED_FORMAT, this::open);
    }

    private CommitLog open() {
        return LocalCommitLog.open(root, 1000);
    }

    private Path segment(long first) {
        return root.resolve("__manifest/%020d.log".formatted(first));
    }

    private static int start(int sequence) {
        return (int) (Segment.start(1).offset() + (sequence - 1) * Segment.stride(RECORD_BYTES));
    }

    private static byte[] filled(int length) {
        byte[] bytes = new byte[length];
        Arrays.fill(bytes, (byte) 'x');
        return bytes;
    }

    private byte[] blanked(int from, int to) {
        byte[] bytes = whole.clone();
        Arrays.fill(bytes, from, to, (byte) 0);
        return bytes;
    }

    private void restore(byte[] content, long tip) throws IOException {
        Files.write(segment, content);
        Tip.map(new Segments(root).tipFile()).set(tip);
    }

    private void assertHolds(String... payloads) {
        try (CommitLog log = open()) {
            assertThat(log.isKnownLatest(payloads.length)).isTrue();
            assertThat(read(log, 1).values()).containsExactly(payloads);
        }
    }
}
