package omnigraph.graph;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.load.LoadResult;
import omnigraph.graph.write.MutationResult;
import omnigraph.graph.write.WriteOptions;
import omnigraph.storage.Storage;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A real graph in a temporary folder, and short ways to use it. */
abstract class GraphFixture {
    /** So small that every load of more than a few rows goes straight to Lance. */
    static final GraphOptions TINY_OVERLAYS = GraphOptions.defaults().withUpkeep(1024, 4096);

    @TempDir
    Path root;

    Graph graph;
    private final List<Graph> handles = new ArrayList<>();

    @AfterEach
    void closeHandles() {
        handles.forEach(Graph::close);
        handles.clear();
    }

    void create(String schema) {
        create(schema, GraphOptions.defaults());
    }

    void create(String schema, GraphOptions options) {
        graph = Graph.create(root, schema, options);
        handles.add(graph);
    }

    /** Another handle, which shares nothing but the folder. */
    Graph open(GraphOptions options) {
        handles.add(Graph.open(root, options));
        return handles.getLast();
    }

    Graph open(Storage storage, GraphOptions options) {
        handles.add(Graph.open(storage, options));
        return handles.getLast();
    }

    void reopen(GraphOptions options) {
        closeHandles();
        graph = open(options);
    }

    MutationResult mutate(String statements) {
        return mutate(graph, statements);
    }

    static MutationResult mutate(Graph graph, String statements) {
        return graph.mutate(WriteOptions.DEFAULT, request(statements));
    }

    static QueryRequest request(String statements) {
        return QueryRequest.of("query m() { " + statements + " }");
    }

    /** The names in a folder of the graph, which may not exist. */
    Set<String> filesIn(String folder) {
        String[] names = root.resolve(folder).toFile().list();
        return names == null ? Set.of() : Set.of(names);
    }

    LoadResult load(LoadMode mode, String jsonl) {
        return load(graph, mode, jsonl);
    }

    /** Single quotes stand for double ones. */
    static LoadResult load(Graph graph, LoadMode mode, String jsonl) {
        return graph.load(
                WriteOptions.DEFAULT,
                mode,
                new ByteArrayInputStream(jsonl.replace('\'', '"').getBytes(UTF_8)));
    }

    List<String> rows(String read) {
        return rows(graph.snapshot(), read);
    }

    /** Each row as its values with spaces between, sorted. */
    static List<String> rows(Snapshot snapshot, String read) {
        return snapshot.query(QueryRequest.of("query q() { " + read + " }")).toList().stream()
                .map(GraphFixture::line)
                .sorted()
                .toList();
    }

    private static String line(Map<String, Object> row) {
        return String.join(
                " ",
                row.values().stream()
                        .filter(value -> value != null)
                        .map(String::valueOf)
                        .toList());
    }

    /** Asserts that the write fails in this way and makes no commit. */
    GraphException refused(ErrorCode code, String message, ThrowingCallable write) {
        var before = graph.snapshot().commit();
        GraphException failure = catchThrowableOfType(GraphException.class, write);
        assertThat(failure).isNotNull().hasMessageContaining(message);
        assertThat(failure.code()).isEqualTo(code);
        assertThat(graph.snapshot().commit()).isEqualTo(before);
        return failure;
    }
}
