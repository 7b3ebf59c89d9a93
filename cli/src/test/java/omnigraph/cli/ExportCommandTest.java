package omnigraph.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import omnigraph.cli.Omnigraph.Result;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExportCommandTest {
    private static final String NODES = IntStream.range(10_000, 16_000)
            .mapToObj("{\"type\":\"A\",\"id\":\"é%d\",\"data\":{\"n\":%1$d}}\n"::formatted)
            .collect(Collectors.joining());
    private static final String EDGE =
            "{\"edge\":\"E\",\"id\":\"e\",\"from\":\"é10000\",\"to\":\"é10001\",\"data\":{}}\n";

    @TempDir
    static Path folder;

    private static Omnigraph cli;

    @BeforeAll
    static void load() throws Exception {
        cli = new Omnigraph(folder);
        cli.init("g.omni", "node A { n: I32 }  edge E: A -> A");
        Path data = Files.writeString(folder.resolve("data.jsonl"), EDGE + NODES);
        cli.run("load", "--target", "g.omni", "--data", data, "--mode", "append")
                .ok();
    }

    @Test
    void writesOnlyRecordsToStandardOutput() throws Exception {
        assertThat(cli.run("export", "--target", "g.omni", "--type", "E", "--type", "A")
                        .ok())
                .isEqualTo(NODES + EDGE);
    }

    @Test
    void aClosedPipeIsNoFailure() throws Exception {
        try (var export = cli.start("export", "--target", "g.omni", "--quiet")) {
            export.linesThrough("{");
            export.process().getInputStream().close();

            assertThat(export.exitCode()).isZero();
            assertThat(export.errors()).isEmptyFile();
        }
    }

    @Test
    void aFileIsReplacedOnlyByAWholeExport(@TempDir Path backups) throws Exception {
        Path file = Files.writeString(backups.resolve("g.jsonl"), "earlier");

        Result failed = cli.run("export", "--target", "g.omni", "--branch", "nope", "--out", file);
        assertThat(failed.exitCode()).isOne();
        assertThat(failed.err()).contains("nope");
        assertThat(file).hasContent("earlier");

        assertThat(cli.run("export", "--target", "g.omni", "--type", "E", "--out", file)
                        .ok())
                .isEmpty();
        assertThat(Files.readString(file)).isEqualTo(EDGE);
        assertThat(backups.toFile().list()).containsExactly("g.jsonl");
    }
}
