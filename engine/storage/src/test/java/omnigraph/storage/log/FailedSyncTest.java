package omnigraph.storage.log;

import static omnigraph.storage.Faults.assertFails;
import static omnigraph.storage.log.CommitLogContract.publish;
import static omnigraph.storage.log.CommitLogContract.read;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.storage.log.CommitLog.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FailedSyncTest {
    @TempDir
    Path root;

    private boolean failing;

    @Test
    void theOutcomeIsUnknownAndTheHandleStopsWriting() {
        try (CommitLog log = open()) {
            publish(log, 1, "a");
            failing = true;
            assertThat(publish(log, 2, "b")).isEqualTo(Outcome.UNKNOWN);
            failing = false;

            assertFails(ErrorCode.STORAGE_FAILED, () -> publish(log, 2, "c")).withMessageContaining("reopened");
            assertThat(read(log, 1).values()).containsExactly("a");
            try (CommitLog reopened = open()) {
                assertThat(publish(reopened, 3, "c")).isEqualTo(Outcome.WON);
            }
            assertThat(read(log, 1).values()).containsExactly("a", "b", "c");
        }
    }

    @Test
    void anotherHandlesEntryIsNotServedUntilItIsSynced() {
        try (CommitLog reader = open();
                CommitLog writer = CommitLog.local(root)) {
            publish(writer, 1, "a");

            failing = true;
            assertFails(ErrorCode.STORAGE_FAILED, () -> read(reader, 1));
            failing = false;
            assertThat(read(reader, 1).values()).containsExactly("a");
        }
    }

    private CommitLog open() {
        Segments segments = new Segments(root, file -> {
            if (failing) {
                throw new IOException("the disk is gone");
            }
            file.sync();
        });
        return LocalCommitLog.open(segments, LocalCommitLog.SEGMENT_BYTES);
    }
}
