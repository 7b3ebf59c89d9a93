package omnigraph.bench.search;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import omnigraph.bench.OurServer;
import omnigraph.bench.reads.OurEmbedded;
import omnigraph.bench.search.Embeddings.Document;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;

/** Our side of the vector rows. It passes the query's text each time, and reads a property of each row found. */
record OurVectors(Graph graph) implements AutoCloseable {
    private static final String SCHEMA =
            "node Doc { number: I32 bucket: I32 @index topic: I32 @index v: Vector(%d)%s }";

    /** Loads and indexes a graph. Takes the embeddings and a folder. */
    public static void main(String[] args) throws IOException {
        Embeddings data = Embeddings.of(args);
        Path folder = Path.of(args[2]);
        Path jsonl = write(data, folder.resolve("documents.jsonl"));
        Built.loadAndIndex(
                folder, jsonl, SCHEMA.formatted(data.dimension, ""), SCHEMA.formatted(data.dimension, " @index"));
    }

    static OurVectors open(Path folder) {
        return new OurVectors(Graph.open(OurServer.store(folder), GraphOptions.defaults()));
    }

    static String query(Filter filter, int dimension, boolean exact) {
        return "%squery q($v: Vector(%d)) { match { $d: Doc %s } return { $d.number } order { nearest($d.v, $v) } limit %d }"
                .formatted(
                        exact ? "set vector_search = exact; " : "",
                        dimension,
                        filter == Filter.ALL ? "" : "$d.%s >= %d".formatted(filter.column, filter.least),
                        Truth.TOP);
    }

    int[] search(String query, float[] vector) {
        IntStream.Builder numbers = IntStream.builder();
        OurEmbedded.read(
                graph,
                query,
                Map.of("v", vector),
                number -> numbers.add(((Long) Objects.requireNonNull(number)).intValue()));
        return numbers.build().toArray();
    }

    @Override
    public void close() {
        graph.close();
    }

    private static Path write(Embeddings data, Path file) throws IOException {
        try (Writer out = Files.newBufferedWriter(file)) {
            for (int number = 0; number < data.documents; number++) {
                Document document = data.document(number);
                out.write("{\"type\":\"Doc\",\"data\":{\"number\":%d,\"bucket\":%d,\"topic\":%d,\"v\":%s}}\n"
                        .formatted(number, document.bucket(), document.topic(), Arrays.toString(document.vector())));
            }
        }
        return file;
    }
}
