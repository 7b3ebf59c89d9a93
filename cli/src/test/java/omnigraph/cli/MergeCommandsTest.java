package omnigraph.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import omnigraph.cli.Omnigraph.Result;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.QueryRequest;
import omnigraph.graph.write.WriteOptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MergeCommandsTest {
    private static final String LONG = "la ".repeat(30);

    @TempDir
    Path folder;

    private String base;

    @BeforeEach
    void diverge() {
        String schema = "node Person { name: String @key  age: I32?  song: String? }";
        try (Graph graph = Graph.create(folder.resolve("g.omni"), schema, GraphOptions.defaults())) {
            write(graph, "main", "insert Person { name: 'ann', age: 30 }  insert Person { name: 'bob' }");
            base = graph.snapshot().commit().id();
            graph.branches().create(WriteOptions.DEFAULT, "work").await();
            write(graph, "work", "update Person set { age: 31, song: '" + LONG + "hey' } where name = 'ann'");
            write(graph, "work", "delete Person where name = 'bob'");
            write(graph, "main", "update Person set { song: '" + LONG + "ho' } where true");
        }
    }

    @Test
    void conflictsAreTablesOfWhatDiffers() throws IOException, InterruptedException {
        Result refused = run("branch", "merge", "work");

        assertThat(refused.exitCode()).isEqualTo(1);
        assertThat(refused.err()).contains("error: 2 conflicts", """
                divergent_update: Person "ann" was changed on both sides, which differ in age, song
                  property  base  source            target
                  --------  ----  ----------------  ---------------
                  age       30    31                30
                  song      null  ...la la la hey"  ...la la la ho"
                """);
        assertThat(refused.err()).containsPattern("name +\"bob\" +\\(absent\\) +\"bob\"");
        assertThat(run("branch", "merge", "work", "--dry-run", "--json")
                        .json()
                        .at("/merge_conflicts/0/source/properties/age")
                        .asInt())
                .isEqualTo(31);
    }

    @Test
    void aBranchIsMergedAndTheMergeReverted() throws IOException, InterruptedException {
        assertThat(run("branch", "merge-base", "work").ok()).isEqualTo(base + "\n");
        assertThat(run("branch", "merge", "work", "--dry-run", "--delete-branch")
                        .exitCode())
                .isEqualTo(64);

        String merged = run(
                        "branch", "merge", "work", "--granularity", "property", "--prefer", "target", "--delete-branch")
                .ok();

        assertThat(merged).matches("work into main: merged in commit \\w{26}; deleted work\n");
        String id = merged.replaceAll("(?s).*commit (\\w+).*", "$1");
        assertThat(run("commit", "revert", id).ok()).startsWith(id + " on main: reverted in commit ");
        assertThat(run("commit", "revert", id, "--dry-run").ok()).endsWith("nothing to undo (dry run)\n");
    }

    private static void write(Graph graph, String branch, String statements) {
        graph.mutate(
                WriteOptions.of(branch, null), QueryRequest.of("query m() { " + statements.replace('\'', '"') + " }"));
    }

    private Result run(Object... args) throws IOException, InterruptedException {
        return new Omnigraph(folder)
                .run(Stream.concat(Stream.of(args), Stream.of("--target", "g.omni"))
                        .toArray());
    }
}
