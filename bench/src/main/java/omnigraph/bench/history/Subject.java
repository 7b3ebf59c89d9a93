package omnigraph.bench.history;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import omnigraph.bench.Workspace;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.QueryRequest;
import omnigraph.graph.ReadTarget;
import omnigraph.graph.changes.PageRequest;
import omnigraph.graph.merge.MergeOptions;
import omnigraph.graph.merge.MergeResult;
import omnigraph.graph.state.Commit;
import omnigraph.graph.write.WriteOptions;

/** An open graph of some shape, and the operations that are timed on it. Each checks its answer. */
final class Subject implements AutoCloseable {
    private static final int UPDATES = 40, NEW_TASKS = 5, CHANGED_ROWS = UPDATES + 2 * NEW_TASKS;
    private static final String DRAFT = "draft";
    private static final WriteOptions ON_DRAFT = WriteOptions.of(DRAFT, null);
    private static final String ADD = """
            query add($code: String, $blocked: String) {
              insert Task { code: $code, title: "New", effort: 1 }
              insert Blocks { from: $code, to: $blocked }
            }
            """;

    private final Shape shape;
    private final Path folder;
    private final Random random = new Random(2);
    private final Graph graph;
    private final List<String> history;

    Subject(Shape shape, String name) throws IOException, InterruptedException {
        this.shape = shape;
        folder = Workspace.copy(shape.built(), name);
        graph = Graph.open(folder, GraphOptions.defaults());
        history = graph.commits()
                .history(Commit.MAIN)
                .limit(shape.commits())
                .map(Commit::id)
                .toList();
    }

    void create(Stopwatch watch) {
        watch.time(() -> graph.branches().create(WriteOptions.DEFAULT, DRAFT).await());
        graph.branches().delete(ON_DRAFT).await();
    }

    void diff(Stopwatch watch) {
        draft();
        var page = watch.time(() -> graph.changes().branchDiff(DRAFT, Commit.MAIN, PageRequest.FIRST));
        require(page.changes().size() == CHANGED_ROWS, "a diff has the wrong size");
        graph.branches().delete(ON_DRAFT).await();
    }

    /** Main moves too, so that this is no fast-forward. */
    void merge(Stopwatch watch) {
        draft();
        graph.mutate(WriteOptions.DEFAULT, Shape.update(0, random));
        var merged = watch.time(() -> graph.branches().merge(WriteOptions.DEFAULT, DRAFT, MergeOptions.DEFAULT));
        require(merged.outcome() == MergeResult.Outcome.MERGED, "a merge had nothing to do");
        graph.branches().delete(ON_DRAFT).await();
    }

    void open(Stopwatch watch) {
        watch.time(() -> {
            try (Graph another = Graph.open(folder, GraphOptions.defaults())) {
                return another.snapshot();
            }
        });
    }

    void openAndRead(Stopwatch watch) {
        watch.time(() -> {
            try (Graph another = Graph.open(folder, GraphOptions.defaults())) {
                return read(another, ReadTarget.MAIN);
            }
        });
    }

    void pointRead(Stopwatch watch) {
        watch.time(() -> read(graph, ReadTarget.MAIN));
    }

    void readOnAnyBranch(Stopwatch watch) {
        watch.time(() -> read(graph, ReadTarget.branch(Shape.branch(random.nextInt(shape.branches())))));
    }

    void readAtAnyCommit(Stopwatch watch) {
        watch.time(() -> read(graph, ReadTarget.commit(history.get(random.nextInt(history.size())))));
    }

    private void draft() {
        graph.branches().create(WriteOptions.DEFAULT, DRAFT).await();
        List<QueryRequest> edits = new ArrayList<>();
        random.ints(1, shape.rows()).distinct().limit(UPDATES).forEach(row -> edits.add(Shape.update(row, random)));
        for (int i = 0; i < NEW_TASKS; i++) {
            edits.add(QueryRequest.of(ADD, Map.of("code", UUID.randomUUID().toString(), "blocked", anyCode())));
        }
        graph.submit(ON_DRAFT, edits).await();
    }

    private List<?> read(Graph handle, ReadTarget target) {
        List<?> rows = handle.snapshot(target)
                .query(Shape.pointRead(random.nextInt(shape.rows())))
                .toList();
        require(rows.size() == 1, "a point read missed");
        return rows;
    }

    private String anyCode() {
        return Shape.code(random.nextInt(shape.rows()));
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalStateException(otherwise);
        }
    }

    @Override
    public void close() {
        graph.close();
    }
}
