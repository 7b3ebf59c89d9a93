package omnigraph.bench.history;

import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import omnigraph.bench.Workspace;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.QueryRequest;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.write.Submission;
import omnigraph.graph.write.WriteOptions;

/**
 * A graph with as many edges as nodes, a history of one-row commits on main, and branches that each have a commit of their
 * own. The branches start all along that history. Nothing is run on it but the upkeep that runs by itself.
 */
record Shape(int rows, int commits, int branches) {
    private static final String SCHEMA = """
            node Task { code: String @key  title: String  effort: I32 }
            edge Blocks: Task -> Task
            """;
    private static final String SET_EFFORT =
            "query set($code: String, $effort: I32) { update Task set { effort: $effort } where code = $code }";
    private static final String POINT =
            "query get($code: String) { match { $t: Task { code: $code } } return { $t.title, $t.effort } }";
    private static final int STRETCHES = 100;

    static String code(int row) {
        return "task-" + row;
    }

    static String branch(int number) {
        return "agents/" + number;
    }

    static QueryRequest update(int row, Random random) {
        return QueryRequest.of(SET_EFFORT, Map.of("code", code(row), "effort", random.nextInt()));
    }

    static QueryRequest pointRead(int row) {
        return QueryRequest.of(POINT, Map.of("code", code(row)));
    }

    Path built() throws IOException, InterruptedException {
        return Workspace.cached("history-%d-%d-%d".formatted(rows, commits, branches), this::build);
    }

    @Override
    public String toString() {
        return "%,d rows, %,d commits, %,d branches".formatted(rows, commits, branches);
    }

    private void build(Path folder) throws IOException {
        var random = new Random(1);
        try (Graph graph = Graph.create(folder, SCHEMA, GraphOptions.defaults())) {
            load(graph, random);
            int forks = branches / STRETCHES;
            for (int stretch = 0; stretch < STRETCHES; stretch++) {
                int first = stretch * forks;
                together(
                        commits / STRETCHES,
                        _ -> graph.submit(WriteOptions.DEFAULT, update(random.nextInt(rows), random)));
                together(forks, i -> graph.branches().create(WriteOptions.DEFAULT, branch(first + i)));
                together(
                        forks,
                        i -> graph.submit(
                                WriteOptions.of(branch(first + i), null), update(random.nextInt(rows), random)));
            }
        }
    }

    private void load(Graph graph, Random random) throws IOException {
        Path file = Workspace.fresh("history-data").resolve("tasks.jsonl");
        try (Writer out = Files.newBufferedWriter(file)) {
            for (int row = 0; row < rows; row++) {
                out.write("""
                        {"type":"Task","data":{"code":"%s","title":"Step %x","effort":%s}}
                        {"edge":"Blocks","from":"%1$s","to":"%s"}
                        """.formatted(code(row), random.nextLong(), row, code(random.nextInt(rows))));
            }
        }
        try (InputStream in = Files.newInputStream(file)) {
            graph.load(WriteOptions.DEFAULT, LoadMode.APPEND, in);
        }
    }

    private static void together(int count, IntFunction<Submission<?>> write) {
        List<Submission<?>> submitted =
                IntStream.range(0, count).mapToObj(write).toList();
        submitted.forEach(Submission::await);
    }
}
