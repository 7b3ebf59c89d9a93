package omnigraph.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import omnigraph.cli.Omnigraph.Result;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class WriteCommandsTest {
    private static final String ADD = "query add() { insert Person { name: \"b\" } }";

    @TempDir
    Path folder;

    private Omnigraph cli;

    @BeforeEach
    void init() throws IOException, InterruptedException {
        cli = new Omnigraph(folder);
        cli.init("g.omni", "node Person { name: String @key  age: I32? }");
    }

    @Test
    void branchesAndCommitsAreManaged() throws IOException, InterruptedException {
        run("branch", "create", "work").ok();
        String commit = run(
                        "mutate",
                        "--branch",
                        "work",
                        "--as",
                        "bot",
                        "--json",
                        "-e",
                        ADD.replace("() {", "() as commit {"))
                .json()
                .at("/commit/graph_commit_id")
                .asText();
        run("commit", "publish", commit).ok();

        assertThat(run("commit", "list", "--branch", "work").ok().lines())
                .hasSize(2)
                .first()
                .asString()
                .startsWith(commit)
                .endsWith("work  by bot");
        assertThat(run("branch", "list", "--detailed").ok()).contains(commit + "  work  (from main)");
        run("branch", "delete", "work").ok();
        assertThat(run("commit", "show", commit).ok()).contains("branch  work");
    }

    @Test
    void csvIsLoadedIntoTheTypeThatIsNamed() throws IOException, InterruptedException {
        Files.writeString(folder.resolve("people.csv"), "name,age\nada,36\n");
        Files.writeString(folder.resolve("more.txt"), "Years|Who\n41|bo\n");

        Result untyped = run("load", "--data", "people.csv", "--mode", "append");
        assertThat(untyped.exitCode()).isOne();
        assertThat(untyped.err()).contains("--type");
        Result misspelled = run(
                "load",
                "--data",
                "people.csv",
                "--mode",
                "append",
                "--type",
                "Persn",
                "--branch",
                "b",
                "--from",
                "main");
        assertThat(misspelled.exitCode())
                .as("nothing was changed, so no branch was made")
                .isOne();
        run("load", "--data", "people.csv", "--mode", "append", "--type", "Person")
                .ok();
        run(
                        "load",
                        "--data",
                        "more.txt",
                        "--mode",
                        "append",
                        "--type",
                        "Person",
                        "--delimiter",
                        "|",
                        "--columns",
                        "age,name",
                        "--header")
                .ok();

        assertThat(run("export").ok()).isEqualTo("""
                {"type":"Person","id":"ada","data":{"name":"ada","age":36}}
                {"type":"Person","id":"bo","data":{"name":"bo","age":41}}
                """);
    }

    /** util-linux's {@code script} gives the command a terminal. The load's input stays open until the bar has shown. */
    @Test
    @EnabledOnOs(OS.LINUX)
    void aLoadShowsItsProgressOnlyOnATerminal() throws IOException, InterruptedException {
        String load = cli.command("load", "--target", "g.omni", "--data", "-", "--mode", "merge").stream()
                .map(word -> "'" + word + "'")
                .collect(Collectors.joining(" "));
        String record = "echo '{\"type\":\"Person\",\"data\":{\"name\":\"a\"}}'";
        Files.writeString(
                folder.resolve("load.sh"),
                "(%s; until grep -qs MiB/s shown; do sleep 0.1; done) | %s".formatted(record, load));

        try (var terminal = cli.env("TERM", "xterm").exec(List.of("script", "-qefc", "sh load.sh", "shown"))) {
            assertThat(terminal.exitCode()).isZero();
        }
        assertThat(Files.readString(folder.resolve("shown"))).contains("MiB/s", "\r\u001b[Kloaded 1 node");
        try (var piped = cli.exec(List.of("sh", "-c", "(%s; sleep 3) | %s".formatted(record, load)))) {
            assertThat(piped.finish().err()).contains("target:").doesNotContain("MiB");
        }
    }

    private Result run(Object... args) throws IOException, InterruptedException {
        return cli.run(
                Stream.concat(Stream.of(args), Stream.of("--target", "g.omni")).toArray());
    }
}
