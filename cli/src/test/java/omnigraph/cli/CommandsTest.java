package omnigraph.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import omnigraph.cli.Omnigraph.Result;
import omnigraph.cli.Omnigraph.Running;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The short commands, on the example graph. Tests that write use keys of their own. */
class CommandsTest {
    private static final Path DEMO = Omnigraph.PROJECT.resolve("conf/demo");
    private static final Path SCHEMA = DEMO.resolve("schema.pg"), QUERIES = DEMO.resolve("queries.gq");
    private static final String TARGET = "--target=my modes.omni";

    @TempDir
    static Path folder;

    private final Omnigraph omnigraph = new Omnigraph(folder);

    @BeforeAll
    static void createGraph() throws Exception {
        var omnigraph = new Omnigraph(folder);
        omnigraph.run("init", "my modes.omni", "--schema", SCHEMA).ok();
        assertThat(omnigraph
                        .run("load", TARGET, "--data", DEMO.resolve("data.jsonl"), "--mode", "append")
                        .ok())
                .matches("loaded 15 nodes and 20 edges in commit \\w{26}\n");
    }

    @Test
    void queryPrintsATableOnStdoutAndItsTargetOnStderr() throws Exception {
        Result result = omnigraph.run("query", "by_third", TARGET, "--query", QUERIES);
        assertThat(result.ok()).isEqualTo("""
                m.third  modes
                -------  -----
                minor        4
                major        3
                (2 rows)
                """);
        assertThat(result.err())
                .startsWith("target: ")
                .endsWith("my modes.omni\n")
                .hasLineCount(1);
    }

    @Test
    void queryTakesAFileUriAndParametersAsAnEditorSavesThem() throws Exception {
        Path params = write("params.json", "\uFEFF{\"mode\": \"aeolian\"}\r\n");
        String store = "--store=" + folder.resolve("my modes.omni").toUri();
        Result result = omnigraph.run(
                "query", "darker", store, "--query", QUERIES, "--params-file", params, "--json", "--quiet");
        assertThat(result.err()).isEmpty();
        assertThat(result.json().get("row_count").asInt()).isEqualTo(2);
        assertThat(result.json().findValuesAsText("d.title")).containsExactly("Locrian", "Phrygian");
    }

    @Test
    void mutateGivesAReceiptWhoseCommitCanBeReadInUtf8UnderAnyLocale() throws Exception {
        omnigraph.env("LC_ALL", "C");
        Path params = write("sharp.json", "{\"name\": \"C♯4\", \"hertz\": 277.18}");
        JsonNode commit = omnigraph
                .run(
                        "mutate",
                        "add_note",
                        TARGET,
                        "--query",
                        QUERIES,
                        "--params-file",
                        params,
                        "--as",
                        "tuner",
                        "--json")
                .json()
                .get("commit");
        assertThat(commit.get("actor_id").asText()).isEqualTo("tuner");

        String find = "query q() { match { $n: Note { hertz: 277.18 } } return { $n.name } }";
        for (String[] state : new String[][] {{"graph_commit_id", "C♯4\n"}, {"parent_commit_id", ""}}) {
            String snapshot = "--snapshot=" + commit.get(state[0]).asText();
            assertThat(omnigraph
                            .run("query", TARGET, "-e", find, snapshot, "--format=csv")
                            .ok())
                    .isEqualTo("n.name\n" + state[1]);
        }
    }

    @Test
    void aRefusedLoadPrintsTheErrorBodyAndChangesNothing() throws Exception {
        Path data = write("clash.jsonl", note("Z9") + note("C4"));
        Result result = omnigraph.run("load", TARGET, "--data", data, "--mode", "append", "--json");
        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.json().at("/key_conflict/entity_id").asText()).isEqualTo("C4");
        assertThat(result.json().at("/disposition/effects").asText()).isEqualTo("none");
        assertThat(omnigraph
                        .run("mutate", TARGET, "-e", "query q() { delete Note where name = \"Z9\" }")
                        .ok())
                .isEqualTo("affected 0 nodes and 0 edges; nothing to commit\n");
    }

    @Test
    void loadsFromAPipeAndIsQuietWhenItsOwnPipeCloses() throws Exception {
        try (Running load = omnigraph.start("load", TARGET, "--data", "-", "--mode", "merge", "--json")) {
            String notes =
                    IntStream.range(0, 20_000).mapToObj(i -> note("piped-" + i)).collect(joining());
            load.process().getOutputStream().write(notes.getBytes(UTF_8));
            assertThat(load.finish().json().get("total_entities").asInt()).isEqualTo(20_000);
        }
        String all = "query q() { match { $n: Note } return { $n } }";
        try (Running query = omnigraph.start("query", TARGET, "-e", all, "--quiet")) {
            query.linesThrough("{");
            query.process().getInputStream().close();
            assertThat(query.exitCode()).isZero();
            assertThat(query.errors()).isEmptyFile();
        }
    }

    @Test
    void aFullDiskIsNotMistakenForAClosedPipe() throws Exception {
        assumeTrue(Files.exists(Path.of("/dev/full")), "this system has no /dev/full");
        var command = omnigraph.command("version");
        command.addAll(0, List.of("sh", "-c", "exec \"$@\" >/dev/full", "sh"));
        Result result = omnigraph.exec(command).finish();
        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.err()).contains("cannot write to standard output");
    }

    @Test
    void aBadQueryIsShownWithACaret() throws Exception {
        Result result = omnigraph.run("query", TARGET, "-e", "query q() {\nmatch { $n: Nte } return { $n } }");
        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).contains("T1 at line 2, column 13", "| " + " ".repeat(12) + "^", "Note");
    }

    @Test
    void lintDescribesEachQueryOfAGraph() throws Exception {
        JsonNode report =
                omnigraph.run("lint", TARGET, "--query", QUERIES, "--json").json();
        assertThat(report.get("ok").asBoolean()).isTrue();
        assertThat(report.at("/queries/2/columns/1"))
                .hasToString("{\"name\":\"modes\",\"type\":\"I64\",\"nullable\":false}");
        assertThat(report.at("/queries/1/reads").findValuesAsText("type")).containsExactly("Mode", "Darkens");
        assertThat(report.at("/queries/3/writes/0/properties")).hasToString("[\"hertz\",\"name\"]");
    }

    @Test
    void lintReportsEveryBadQuery() throws Exception {
        Path queries = write("bad.gq", """
                query a() { match { $n: Nte } return { $n } }
                query b() { match { $n: Note } return { $n.hurtz } }
                query c() { match { $n: Note } return { $n } }
                """);
        Result result = omnigraph.run("lint", "--schema", SCHEMA, "--query", queries);
        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.out())
                .contains("T1 at line 1", "T6 at line 2", "^")
                .endsWith("bad.gq: 1 valid, 2 errors, 0 warnings\n");
    }

    @Test
    void initNeverOverwritesAndLeavesNothingForABadSchema() throws Exception {
        Result again = omnigraph.run("init", "my modes.omni", "--schema", SCHEMA, "--force");
        assertThat(again.exitCode()).isEqualTo(1);
        assertThat(again.err()).contains("already");

        Result bad = omnigraph.run("init", "bad.omni", "--schema", write("bad.pg", "node A { b: Strng }"));
        assertThat(bad.exitCode()).isEqualTo(1);
        assertThat(bad.err()).contains("bad.pg", "^");
        assertThat(folder.resolve("bad.omni")).doesNotExist();
    }

    @Test
    void initCanBeRunAgainAfterItFailed() throws Exception {
        Files.createFile(
                Files.createDirectories(folder.resolve("again.omni/__manifest")).resolve("lock"));

        assertThat(omnigraph.run("init", "again.omni", "--schema", SCHEMA).exitCode())
                .isZero();
    }

    @Test
    void versionIsJson() throws Exception {
        JsonNode version = omnigraph.run("version", "--json").json();
        assertThat(version.get("version").asText()).matches("\\d+\\.\\d+\\.\\d+.*");
        assertThat(version.get("http_contract").asText()).isEqualTo("0.14");
        assertThat(version.at("/internal_schema/serves")).contains(version.at("/internal_schema/writes"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    64 | with --graph | query --server http://127.0.0.1:1 -e q
                    64 | --mode              | load --target g.omni --data x
                    64 | --snapshot          | mutate --target g.omni -e q --snapshot x
                    64 | not both            | query --target g.omni -e q --format csv
                    1  | no graph at         | query --target absent.omni -e q
                    1  | absent.gq           | query --target g.omni --query absent.gq
                    1  | --params            | query --target g.omni -e q --params {
                    1  | --force             | init . --schema -
                    """)
    void mistakesHaveTheirExitCodeAndAJsonBody(int exitCode, String message, String line) throws Exception {
        Result result = omnigraph.run((Object[]) (line + " --json").split(" "));
        assertThat(result.exitCode()).isEqualTo(exitCode);
        assertThat(result.json().get("error").asText()).contains(message);
        assertThat(folder.resolve("absent.omni")).doesNotExist();
    }

    private static String note(String name) {
        return "{\"type\":\"Note\",\"data\":{\"name\":\"" + name + "\",\"hertz\":100}}\n";
    }

    private static Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }
}
