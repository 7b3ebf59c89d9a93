package omnigraph.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class EmbedCommandTest {
    private static final String SCHEMA = "node Note { text: String @key  meaning: Vector(2) @embed(text) }";
    private static final String RECORD = "{\"type\":\"Note\",\"data\":{\"text\":\"tides\"}}\n";

    @TempDir
    Path folder;

    @Test
    void embedsASeedOnlyOnceAProviderIsNamed() throws IOException, InterruptedException {
        Files.writeString(folder.resolve("schema.pg"), SCHEMA);
        Path seed = Files.writeString(folder.resolve("seed.jsonl"), RECORD);
        var cli = new Omnigraph(folder);
        assertThat(cli.run("embed", "--seed", seed).err()).contains("set OMNIGRAPH_EMBED_PROVIDER");

        cli.env("OMNIGRAPH_EMBED_PROVIDER", "mock");
        assertThat(cli.run("embed", "--seed", seed, "--json").ok()).contains("\"records\":1,\"embedded\":1");
        assertThat(seed).content().matches(".*\"tides\",\"meaning\":\\[[-.\\dE]+,[-.\\dE]+]}}\n");
        assertThat(cli.run("embed", "--schema", "schema.pg", "--input", seed, "--output", "-", "--clean")
                        .ok())
                .isEqualTo(RECORD);

        String broken = RECORD.repeat(500) + "{";
        Files.writeString(seed, broken);
        assertThat(cli.run("embed", "--seed", seed).err()).contains("line 501");
        assertThat(seed).hasContent(broken);
    }

    @Test
    void theEnvironmentGivesCommandsAndServersAProvider() throws IOException, InterruptedException {
        var cli = new Omnigraph(folder).env("OMNIGRAPH_EMBED_PROVIDER", "mock");
        cli.init("notes.omni", SCHEMA);
        cli.run(
                        "load",
                        "--target",
                        "notes.omni",
                        "--mode",
                        "append",
                        "--data",
                        Files.writeString(folder.resolve("raw.jsonl"), RECORD))
                .ok();
        try (var server = cli.serve("notes.omni", "--unauthenticated")) {
            assertThat(server.rows(
                                    "notes",
                                    "match { $n: Note } return { nearest($n.meaning, \"tides\") as far } order { nearest($n.meaning, \"tides\") } limit 1")
                            .at("/0/far")
                            .asDouble(-1))
                    .isZero();
        }
    }
}
