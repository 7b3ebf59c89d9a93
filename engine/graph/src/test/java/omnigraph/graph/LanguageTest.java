package omnigraph.graph;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.result.RowBatch;
import omnigraph.graph.result.Rows;
import omnigraph.graph.result.RowsJson;
import omnigraph.graph.write.MutationResult;
import omnigraph.graph.write.WriteOptions;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs every case in {@code resources/language}, in each of the places where rows can be. */
class LanguageTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    @TempDir
    Path root;

    private final List<Graph> graphs = new ArrayList<>();

    enum Placement {
        OVERLAY,
        FOLDED,
        /** Most rows are in files. The last third, and the case's mutation, are in the overlay. */
        MIXED
    }

    @AfterEach
    void closeGraphs() {
        graphs.forEach(Graph::close);
    }

    @TestFactory
    Stream<DynamicNode> cases() throws Exception {
        List<DynamicNode> groups = new ArrayList<>();
        try (Stream<Path> files =
                Files.list(Path.of(getClass().getResource("/language").toURI()))) {
            for (Path file : files.filter(path -> path.toString().endsWith(".cases"))
                    .sorted()
                    .toList()) {
                for (Placement placement : Placement.values()) {
                    groups.add(group(file.getFileName() + ", " + placement, LanguageCase.read(file), placement));
                }
            }
        }
        return groups.stream();
    }

    private DynamicNode group(String name, List<LanguageCase> cases, Placement placement) throws IOException {
        Graph shared = create(cases.getFirst(), placement);
        graphs.add(shared);
        return dynamicContainer(
                name,
                cases.stream()
                        .map(each -> dynamicTest(each.get("case"), () -> {
                            String description = name + ": " + each.get("case");
                            if (each.has("mutate") && !each.has("refused")) {
                                try (Graph own = create(each, placement)) {
                                    run(own, each, placement, description);
                                }
                            } else {
                                run(shared, each, placement, description);
                            }
                        })));
    }

    private Graph create(LanguageCase test, Placement placement) throws IOException {
        Graph graph =
                Graph.create(Files.createTempDirectory(root, "graph"), test.get("schema"), GraphOptions.defaults());
        List<String> rows = test.get("rows").lines().toList();
        int split = placement == Placement.MIXED ? 2 * rows.size() / 3 : rows.size();
        load(graph, rows.subList(0, split));
        if (placement != Placement.OVERLAY) {
            graph.fold();
        }
        load(graph, rows.subList(split, rows.size()));
        return graph;
    }

    private static void load(Graph graph, List<String> rows) {
        if (!rows.isEmpty()) {
            byte[] jsonl = String.join("\n", rows).getBytes(UTF_8);
            graph.load(WriteOptions.DEFAULT, LoadMode.APPEND, new ByteArrayInputStream(jsonl));
        }
    }

    private static void run(Graph graph, LanguageCase test, Placement placement, String name) throws IOException {
        assertThat(test.sections()).as(name).containsKey(test.has("refused") ? "mutate" : "query");
        Map<String, Object> params =
                test.has("params") ? JSON.readValue(test.get("params"), new TypeReference<>() {}) : Map.of();
        if (test.has("mutate")) {
            mutate(graph, test, QueryRequest.of(test.source("mutate"), params), name);
            if (placement == Placement.FOLDED) {
                graph.fold();
            }
        }
        QueryRequest query = QueryRequest.of(test.source("query"), params);
        if (test.has("error")) {
            assertFails(() -> graph.snapshot().query(query).toList(), test.get("error"), name);
        } else if (test.has("query")) {
            assertThat(test.sections()).as(name).containsKey("expect");
            List<String> actual = objects(json(graph.snapshot().query(query)));
            if (query.source().contains("order {")) {
                assertThat(actual).as(name).isEqualTo(objects(test.get("expect")));
            } else {
                assertThat(actual).as(name).containsExactlyInAnyOrderElementsOf(objects(test.get("expect")));
            }
        }
    }

    private static void mutate(Graph graph, LanguageCase test, QueryRequest request, String name) {
        var before = graph.snapshot().commit();
        long affected = 0;
        if (test.has("refused")) {
            assertFails(() -> graph.mutate(WriteOptions.DEFAULT, request), test.get("refused"), name);
        } else {
            MutationResult result = graph.mutate(WriteOptions.DEFAULT, request);
            affected = result.affectedNodes() + result.affectedEdges();
            assertThat(result.affectedNodes() + " nodes, " + result.affectedEdges() + " edges")
                    .as(name)
                    .isEqualTo(test.get("affected"));
        }
        assertThat(graph.snapshot().commit().generation() - before.generation())
                .as("%s: commits", name)
                .isEqualTo(Math.min(affected, 1));
    }

    private static void assertFails(ThrowingCallable call, String expected, String name) {
        String[] codeAndText = expected.split(" ", 2);
        GraphException failure = catchThrowableOfType(GraphException.class, call);
        assertThat(failure).as(name).isNotNull().hasMessageContaining(codeAndText[1]);
        assertThat(failure.code().name()).as(name).isEqualTo(codeAndText[0]);
    }

    private static String json(Rows rows) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator json = JSON.createGenerator(bytes)) {
            for (RowBatch batch = rows.next(); batch != null; batch = rows.next()) {
                RowsJson.write(batch, json);
            }
        }
        return bytes.toString(UTF_8);
    }

    private static List<String> objects(String text) {
        return text.isEmpty() ? List.of() : List.of(text.split("(?<=\\})\\s+(?=\\{)"));
    }
}
