package omnigraph.graph.reference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.embed.Embedder;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.reference.Schema.Table;
import omnigraph.graph.reference.Syntax.Binding;
import omnigraph.graph.reference.Syntax.Insert;
import omnigraph.graph.reference.Syntax.Mutation;
import omnigraph.graph.reference.Syntax.Parameter;
import omnigraph.graph.reference.Syntax.Read;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** OmniGraph's example projects, unchanged, give the answers that their JSONL implies. */
class CookbookTest {
    private static final Path COOKBOOKS = Path.of(System.getProperty("project.root"), "../shared/data/cookbooks");
    private static final GraphOptions OPTIONS = GraphOptions.defaults().withEmbedder(Embedder.mock());

    @TempDir
    Path root;

    @ParameterizedTest
    @CsvSource({"industry-intel, 42", "second-brain, 74"})
    void readsAgreeWithTheReference(String cookbook, int readCount) throws IOException {
        try (Subject subject = load(cookbook)) {
            List<Request> reads = reads(cookbook, subject.data());
            assertThat(namesOf(reads.stream())).hasSize(readCount);
            assertThat(namesOf(reads.stream()
                            .filter(read ->
                                    !read.answerFrom(subject.data()).rows().isEmpty())))
                    .as("queries that return rows")
                    .hasSizeGreaterThan(readCount * 3 / 4);

            assertAgreesBeforeAndAfterFolding(subject, reads);
        }
    }

    @ParameterizedTest
    @CsvSource({"industry-intel, 31", "second-brain, 54"})
    void mutationsRunUnlessCardinalityForbids(String cookbook, int mutationCount) throws IOException {
        try (Subject subject = load(cookbook)) {
            subject.fold();
            List<Request> mutations = queries(cookbook).stream()
                    .filter(request -> request.query() instanceof Mutation)
                    .toList();
            assertThat(mutations).hasSize(mutationCount);

            for (Request mutation : mutations) {
                Insert insert = (Insert) ((Mutation) mutation.query()).writes().getFirst();
                Table table = subject.data().schema().table(insert.table());
                Request request = withPlausibleArguments(mutation, insert, subject.data());
                subject.mutate(request);
                if (table.maxPerSource() == 1) {
                    assertThatExceptionOfType(GraphException.class)
                            .isThrownBy(() -> subject.mutate(request))
                            .withMessageContaining(table.name())
                            .matches(failure -> failure.code() == ErrorCode.CONSTRAINT_VIOLATED);
                }
            }
            assertAgreesBeforeAndAfterFolding(subject, reads(cookbook, subject.data()));
        }
    }

    private static void assertAgreesBeforeAndAfterFolding(Subject subject, List<Request> reads) {
        List<Request> all = new ArrayList<>(reads);
        subject.data().schema().tables().forEach(table -> all.add(Request.everythingIn(table)));
        all.forEach(read -> subject.assertAnswers(read, read.answerFrom(subject.data())));
        subject.fold();
        subject.reopen(OPTIONS);
        all.forEach(read -> subject.assertAnswers(read, read.answerFrom(subject.data())));
    }

    private Subject load(String cookbook) throws IOException {
        Path folder = COOKBOOKS.resolve(cookbook);
        assumeTrue(Files.isDirectory(folder), "the cookbook is not at " + folder);
        Subject subject = new Subject(root, Files.readString(folder.resolve("schema.pg")), OPTIONS);
        subject.load(LoadMode.APPEND, Files.readString(folder.resolve("seed.jsonl")));
        if (cookbook.equals("industry-intel")) {
            subject.load(LoadMode.APPEND, chunks(subject.data()));
        }
        return subject;
    }

    /** The seed has no chunks, which its vector searches are over. */
    private static String chunks(Dataset data) {
        return data.all("Signal").stream()
                .limit(25)
                .map(signal -> {
                    String text = (String) signal.get("brief");
                    Map<String, Object> values = Map.of(
                            "id",
                            signal.id(),
                            "text",
                            text,
                            "chunk_index",
                            0,
                            "createdAt",
                            "2026-01-01",
                            "embedding",
                            Subject.embed(text, 3072));
                    String artifact = data.all("InformationArtifact").getFirst().id();
                    return Json.MAPPER.valueToTree(Map.of("type", "Chunk", "data", values)) + "\n"
                            + Json.MAPPER.valueToTree(
                                    Map.of("edge", "PartOfArtifact", "from", signal.id(), "to", artifact));
                })
                .collect(Collectors.joining("\n"));
    }

    /** Every query of every file, without arguments. */
    private static List<Request> queries(String cookbook) throws IOException {
        List<Request> queries = new ArrayList<>();
        try (Stream<Path> files = Files.list(COOKBOOKS.resolve(cookbook).resolve("queries"))) {
            for (Path file : files.sorted().toList()) {
                String source = Files.readString(file);
                Parser.parse(source).forEach(query -> queries.add(new Request(source, query, Json.tree("{}"))));
            }
        }
        return queries;
    }

    private static List<String> namesOf(Stream<Request> requests) {
        return requests.map(request -> request.query().name()).distinct().toList();
    }

    /** Each read, once for every combination of arguments that the data suggests. */
    private static List<Request> reads(String cookbook, Dataset data) throws IOException {
        List<Request> reads = new ArrayList<>();
        for (Request request : queries(cookbook)) {
            if (request.query() instanceof Read read) {
                List<ObjectNode> combinations = List.of(Json.MAPPER.createObjectNode());
                for (String parameter : read.parameters().keySet()) {
                    Set<String> values = candidates(read, parameter, data);
                    combinations = combinations.stream()
                            .flatMap(others -> values.stream()
                                    .map(value -> others.deepCopy().put(parameter.substring(1), value)))
                            .toList();
                }
                combinations.forEach(arguments -> reads.add(new Request(request.source(), read, arguments)));
            }
        }
        return reads;
    }

    /** The stored values of the property that the parameter is bound to, or else all those of its type. */
    private static Set<String> candidates(Read read, String parameter, Dataset data) {
        Type type = read.parameters().get(parameter);
        Set<String> values =
                new LinkedHashSet<>(type.scalar() == Type.Scalar.String ? Set.of("nothing has this") : Set.of());
        if (read.toString().matches("(?s).*operator=(search|nearest),.*")) {
            return Set.of("AI agents", "Sovereign models, and the data", "the", "nothing has this");
        }
        List<Binding> bindings = read.match().stream()
                .flatMap(clause -> clause instanceof Binding binding ? Stream.of(binding) : Stream.empty())
                .filter(binding -> binding.fields().containsValue(new Parameter(parameter)))
                .toList();
        for (Table table : data.schema().nodes()) {
            table.properties().forEach((name, declared) -> {
                boolean bound = bindings.stream()
                        .anyMatch(binding -> binding.table().equals(table.name())
                                && new Parameter(parameter)
                                        .equals(binding.fields().get(name)));
                if (bound || (bindings.isEmpty() && declared.withNullable(false).equals(type))) {
                    data.all(table.name()).stream()
                            .map(node -> node.get(name))
                            .filter(Objects::nonNull)
                            .forEach(value -> values.add(value.toString()));
                }
            });
        }
        return values;
    }

    /** A new node, or an edge from the newest node of its source type to the oldest of its target type. */
    private static Request withPlausibleArguments(Request mutation, Insert insert, Dataset data) {
        Table table = data.schema().table(insert.table());
        ObjectNode arguments = Json.MAPPER.createObjectNode();
        for (Map.Entry<String, Syntax.Expr> field : insert.fields().entrySet()) {
            Type type = table.properties().get(field.getKey());
            String value;
            if (field.getKey().equals("from")) {
                value = data.all(table.from()).getLast().id();
            } else if (field.getKey().equals("to")) {
                value = data.all(table.to()).getFirst().id();
            } else if (type.scalar() == Type.Scalar.DateTime) {
                value = "2026-06-01T09:30:00.250+02:00";
            } else {
                value = type.choices().isEmpty()
                        ? "new " + field.getKey()
                        : type.choices().getLast();
            }
            arguments.put(((Parameter) field.getValue()).name().substring(1), value);
        }
        return new Request(mutation.source(), mutation.query(), arguments);
    }
}
