package omnigraph.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import omnigraph.cli.Omnigraph.Result;
import omnigraph.storage.store.Format;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MaintenanceCommandsTest {
    @TempDir
    Path folder;

    private Omnigraph cli;

    @BeforeEach
    void init() throws IOException, InterruptedException {
        cli = new Omnigraph(folder);
        cli.init("g.omni", "node Person { name: String @key }");
    }

    @Test
    void optimizeMovesWhatIsInTheLogToLance() throws IOException, InterruptedException {
        run("mutate", "-e", "query add() { insert Person { name: \"b\" } }").ok();
        assertThat(run("snapshot").ok()).contains("Person: 1 node; no Lance version, and 1 change in the log");

        assertThat(run("optimize").ok()).contains("optimized in commit");

        assertThat(run("snapshot").ok()).contains("Person: 1 node; tables/").doesNotContain("in the log");
        assertThat(run("optimize").ok()).contains("nothing was optimized");
    }

    @Test
    void cleanupPreviewsUntilItIsConfirmed() throws IOException, InterruptedException {
        String old = run("mutate", "--json", "-e", "query add() { insert Person { name: \"a\" } }")
                .json()
                .at("/commit/graph_commit_id")
                .asText();
        run("optimize").ok();
        String names = "query q() { match { $p: Person } return { $p.name } }";

        assertThat(run("cleanup", "--keep", 1, "--yes").ok()).contains("would remove 2 commits, keep 1", "--confirm");
        assertThat(run("cleanup", "--older-than", "7d", "--confirm").ok()).contains("removed 0 commits, kept 3");
        run("query", "--snapshot", old, "-e", names).ok();
        // With nobody else at the graph, there is no grace period to wait out.
        var done = run("cleanup", "--keep", 1, "--confirm", "--grace", "1w", "--json")
                .json();

        assertThat(done.at("/outcome").asText()).isEqualTo("completed");
        assertThat(done.at("/commits_removed").asInt()).isEqualTo(2);
        assertThat(run("query", "--snapshot", old, "-e", names).err()).contains("not retained");
        assertThat(run("query", "-e", names).ok()).contains("1 row");
    }

    @Test
    void cleanupGuessesNoRule() throws IOException, InterruptedException {
        assertThat(run("cleanup", "--confirm").err()).contains("say what to keep");
        assertThat(run("cleanup", "--confirm", "--keep", 0).err()).contains("at least 1");
        assertThat(run("cleanup", "--confirm", "--older-than", 7).err()).contains("--older-than", "such as 7d");
    }

    @Test
    void repairNamesADamagedFile() throws IOException, InterruptedException {
        run("mutate", "-e", "query add() { insert Person { name: \"b\" } }").ok();
        run("optimize").ok();
        assertThat(run("repair").ok()).contains("checked 1 data file and 0 Blobs: no damage");
        Path data;
        try (Stream<Path> files = Files.walk(folder)) {
            data = files.filter(file -> file.toString().endsWith(".lance"))
                    .findAny()
                    .orElseThrow();
        }
        Files.writeString(data, "torn");

        Result damaged = run("repair", "--confirm");

        assertThat(damaged.exitCode()).isEqualTo(1);
        assertThat(damaged.out()).contains(data.getFileName().toString(), "backup");
    }

    @Test
    void upgradeReportsTheFormatAndRefusesANewerOne() throws IOException, InterruptedException {
        assertThat(run("upgrade", "--json").json().at("/outcome").asText()).isEqualTo("already_current");
        Path segment = folder.resolve("g.omni/__manifest/%020d.log".formatted(1));
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(segment));
        int checksumAt = Format.HEADER_BYTES + bytes.getInt(8);
        bytes.putInt(4, Format.VERSION + 1).putInt(checksumAt, Format.checksum(bytes.slice(0, checksumAt)));
        Files.write(segment, bytes.array());

        Result refused = run("upgrade", "--check");

        assertThat(refused.exitCode()).isEqualTo(1);
        assertThat(refused.out()).contains("storage format 2", "newer release");
        assertThat(segment).hasBinaryContent(bytes.array());
    }

    private Result run(Object... arguments) throws IOException, InterruptedException {
        return cli.run(Stream.concat(Stream.of(arguments), Stream.of("--target", "g.omni"))
                .toArray());
    }
}
