package omnigraph.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IndexCommandTest {
    @TempDir
    Path folder;

    @Test
    void buildsWhatALoadLeftAndRebuildsByKind() throws IOException, InterruptedException {
        Omnigraph cli = new Omnigraph(folder);
        cli.init("g.omni", "node Note { slug: String @key  body: String @index }");
        Files.write(
                folder.resolve("notes.jsonl"),
                IntStream.range(0, 300)
                        .mapToObj(i -> "{\"type\":\"Note\",\"data\":{\"slug\":\"n%d\",\"body\":\"word%1$d%s\"}}"
                                .formatted(i, " ".repeat(20_000)))
                        .toList());
        cli.run("load", "--data", "notes.jsonl", "--mode", "append", "--target", "g.omni")
                .ok();

        assertThat(cli.run("index", "build", "--target", "g.omni").ok())
                .contains("Note.body: full-text index stored for 1 of 1 file");
        var rebuilt = cli.run("index", "rebuild", "--kind", "full-text", "--json", "--target", "g.omni")
                .json();
        var snapshot = cli.run("snapshot", "--json", "--target", "g.omni").json();

        assertThat(rebuilt.at("/built_files").asInt()).isEqualTo(1);
        assertThat(snapshot.at("/datasets/0/search_indexes")).isEqualTo(rebuilt.at("/search_indexes"));
        assertThat(cli.run("index", "rebuild", "--kind", "btree", "--target", "g.omni")
                        .err())
                .contains("--kind", "full-text");
        assertThat(cli.run("index", "build", "--branch", "none", "--target", "g.omni")
                        .err())
                .contains("none");
    }
}
