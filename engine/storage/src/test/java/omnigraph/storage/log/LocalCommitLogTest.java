package omnigraph.storage.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import omnigraph.storage.Rivals;
import omnigraph.storage.log.CommitLog.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalCommitLogTest extends CommitLogContract {
    /** Small, so that every test crosses segments. */
    private static final int SEGMENT_BYTES = 1000;

    @TempDir
    Path root;

    /** Prints each entry that it wins. */
    static final class Writer {
        public static void main(String[] arguments) {
            try (CommitLog log = LocalCommitLog.open(Path.of(arguments[0]), SEGMENT_BYTES)) {
                int count = Integer.parseInt(arguments[2]);
                compete(log, arguments[1], count, (sequence, payload) -> System.out.println(sequence + "=" + payload));
            }
        }
    }

    @Override
    CommitLog open() {
        return LocalCommitLog.open(root, SEGMENT_BYTES);
    }

    @Test
    void existsOnceSomethingIsPublished() throws IOException {
        assertThat(CommitLog.exists(root)).isFalse();
        assertThat(root).isEmptyDirectory();
        new Segments(root).create(1, SEGMENT_BYTES).close();
        try (CommitLog log = open()) {
            assertThat(CommitLog.exists(root)).isFalse();
            publish(log, 1, "a");
        }
        assertThat(CommitLog.exists(root)).isTrue();
    }

    @Test
    void anInterruptBreaksNothing() {
        try (CommitLog log = open();
                CommitLog other = open()) {
            Thread.currentThread().interrupt();
            try {
                compete(log, "interrupted", 40, (_, _) -> {});
                assertThat(read(other, 1)).hasSize(40);
            } finally {
                assertThat(Thread.interrupted()).isTrue();
            }
            assertThat(publish(other, 41, "after")).isEqualTo(Outcome.WON);
        }
    }

    @Test
    void twoPathsToOneGraphShareItsLock(@TempDir Path elsewhere) throws Exception {
        Path link = Files.createSymbolicLink(elsewhere.resolve("link"), root);
        try (CommitLog direct = open();
                CommitLog linked = CommitLog.local(link)) {
            Rivals.race(2, racer -> {
                compete(racer == 0 ? direct : linked, "racer" + racer, 50, (_, _) -> {});
                return racer;
            });

            assertThat(read(direct, 1)).hasSize(100);
        }
        Files.delete(link);
    }

    @Test
    void anotherProcessMovesTheTip() throws Exception {
        try (CommitLog log = open()) {
            publish(log, 1, "a");
            assertThat(log.isKnownLatest(1)).isTrue();

            Rivals.output(Rivals.java(Writer.class, root, "child", 1).start());

            assertThat(log.isKnownLatest(1)).isFalse();
            assertThat(log.isKnownLatest(2)).isTrue();
            assertThat(read(log, 2)).isEqualTo(Map.of(2L, "child-0"));
        }
    }

    @Test
    void processesThatAreKilledLoseNothingTheyAcknowledged() throws Exception {
        List<String> acknowledged = new ArrayList<>();
        List<Process> children = new ArrayList<>();
        try (CommitLog log = open()) {
            for (String name : List.of("left", "right")) {
                children.add(
                        Rivals.java(Writer.class, root, name, Integer.MAX_VALUE).start());
            }
            for (Process child : children) {
                acknowledged.add(child.inputReader().readLine());
            }
            for (Process child : children) {
                compete(log, "parent", 100, (sequence, payload) -> {
                    acknowledged.add(sequence + "=" + payload);
                    // Closing a second handle must not drop this process's lock.
                    open().close();
                });
                child.toHandle().destroyForcibly();
                try (BufferedReader output = child.inputReader()) {
                    acknowledged.addAll(output.readAllLines());
                }
            }
        } finally {
            for (Process child : children) {
                child.destroyForcibly().waitFor();
            }
        }

        try (CommitLog log = open()) {
            Map<Long, String> entries = read(log, 1);
            assertThat(acknowledged).allSatisfy(line -> {
                long sequence = Long.parseLong(line.substring(0, line.indexOf('=')));
                assertThat(line).isEqualTo(sequence + "=" + entries.get(sequence));
            });
            assertThat(entries).hasSizeBetween(acknowledged.size(), acknowledged.size() + children.size());
        }
    }
}
