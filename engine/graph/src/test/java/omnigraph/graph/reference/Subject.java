package omnigraph.graph.reference;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Floats;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.QueryRequest;
import omnigraph.graph.ReadTarget;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.cache.WouldBlockException;
import omnigraph.graph.embed.Embedder;
import omnigraph.graph.embed.Purpose;
import omnigraph.graph.exec.QueryControl;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.reference.Syntax.Mutation;
import omnigraph.graph.result.Rows;
import omnigraph.graph.result.RowsJson;
import omnigraph.graph.write.MutationResult;
import omnigraph.graph.write.WriteOptions;

/** A real graph and the reference's copy of it. Every write goes to both. */
final class Subject implements AutoCloseable {
    private static final int ROWS_SHOWN = 12;

    private final Path root;
    private final Dataset data;
    private Graph graph;
    private WriteOptions writes = WriteOptions.DEFAULT;
    private ReadTarget reads = ReadTarget.branch("main");

    Subject(Path root, String schema, GraphOptions options) {
        this.root = root;
        data = new Dataset(Schema.parse(schema));
        graph = Graph.create(root, schema, options);
    }

    Dataset data() {
        return data;
    }

    /** The vector that the engine's mock provider makes of a query's text. */
    static List<Float> embed(String text, int dimension) {
        return Floats.asList(
                Embedder.mock().embed(List.of(text), dimension, Purpose.QUERY).getFirst());
    }

    Graph graph() {
        return graph;
    }

    /** The reference has no branches: its one copy takes the writes to all. */
    void switchTo(String branch) {
        writes = writes.withBranch(branch);
        reads = ReadTarget.branch(branch);
    }

    void readAt(ReadTarget target) {
        reads = target;
    }

    /** For a branch that differs from the reference's copy in edges, so that a delete affects others. */
    void mutateUncounted(Request request) {
        graph.mutate(writes, forEngine(request));
        data.apply((Mutation) request.query(), request.arguments());
    }

    void load(LoadMode mode, String jsonl) {
        graph.load(writes, mode, new ByteArrayInputStream(jsonl.getBytes(UTF_8)));
        data.merge(jsonl);
    }

    /** If the engine refuses, neither copy changes. */
    void mutate(Request request) {
        MutationResult result = graph.mutate(writes, forEngine(request));
        List<Entity> affected = data.apply((Mutation) request.query(), request.arguments());
        long edges = affected.stream().filter(entity -> entity.table().isEdge()).count();
        assertThat(result.affectedEdges()).as("edges affected by %s", request).isEqualTo(edges);
        assertThat(result.affectedNodes()).as("nodes affected by %s", request).isEqualTo(affected.size() - edges);
    }

    /** Only into the real graph. */
    void restore(String exported) {
        graph.load(WriteOptions.DEFAULT, LoadMode.APPEND, new ByteArrayInputStream(exported.getBytes(UTF_8)));
    }

    String export(String... types) throws IOException {
        var out = new ByteArrayOutputStream();
        graph.snapshot().export(List.of(types), out);
        return out.toString(UTF_8);
    }

    void fold() {
        graph.fold();
    }

    void reopen(GraphOptions options) {
        graph.close();
        graph = Graph.open(root, options);
    }

    void assertAnswers(Request request, Answer expected) {
        List<?> actual;
        try {
            actual = readAsServerWould(request, expected.columns());
        } catch (RuntimeException | AssertionError failure) {
            throw new AssertionError(failure + "\n" + request, failure);
        }
        expected.objection(actual).ifPresent(objection -> {
            throw new AssertionError("%s\n%s\nreference: %s\nengine:    %s"
                    .formatted(objection, request, firstOf(expected.rows()), firstOf(actual)));
        });
    }

    /** First as on an event loop, and again as on a worker if that would block. */
    private List<?> readAsServerWould(Request request, List<String> columns) {
        try {
            return read(request, columns, Blocking.FORBIDDEN);
        } catch (WouldBlockException _) {
            return read(request, columns, Blocking.ALLOWED);
        }
    }

    private List<?> read(Request request, List<String> columns, Blocking blocking) {
        Rows rows = graph.snapshot(reads).query(forEngine(request), QueryControl.of(blocking));
        assertThat(rows.columnNames()).isEqualTo(columns);
        return throughJson(rows);
    }

    private static List<?> firstOf(List<?> rows) {
        return rows.subList(0, Math.min(ROWS_SHOWN, rows.size()));
    }

    private static List<?> throughJson(Rows rows) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            try (JsonGenerator generator = Json.MAPPER.createGenerator(bytes)) {
                RowsJson.writeArray(rows, generator);
            }
            try (JsonParser parser = Json.MAPPER.createParser(bytes.toByteArray())) {
                parser.nextToken();
                return (List<?>) Json.actual(parser);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static QueryRequest forEngine(Request request) {
        JsonNode arguments = request.arguments();
        Map<String, Object> params = Json.MAPPER.convertValue(arguments, new TypeReference<>() {});
        return new QueryRequest(request.source(), request.query().name(), params);
    }

    @Override
    public void close() {
        graph.close();
    }
}
