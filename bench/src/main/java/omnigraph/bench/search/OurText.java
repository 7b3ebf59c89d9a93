package omnigraph.bench.search;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import omnigraph.bench.OurServer;
import omnigraph.bench.reads.OurEmbedded;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;

/** Our side of the text rows. It passes the query's text each time, and reads a property and the score of each row found. */
record OurText(Graph graph) implements AutoCloseable {
    static final String REWRITE =
            "query m($key: String, $text: String) { insert Doc { key: $key, number: 0, bucket: 0, text: $text } }";

    private static final String SCHEMA = "node Doc { key: String @key number: I32 bucket: I32 @index text: String%s }";

    /** Loads and indexes a graph. Takes the number of documents and a folder. */
    public static void main(String[] args) throws IOException {
        var data = new Passages(Integer.parseInt(args[0]));
        Path folder = Path.of(args[1]);
        Path jsonl = folder.resolve("documents.jsonl");
        try (Writer out = Files.newBufferedWriter(jsonl)) {
            for (int number = 0; number < data.documents(); number++) {
                Passages.Passage passage = data.passage(number);
                out.write(
                        "{\"type\":\"Doc\",\"data\":{\"key\":\"d%d\",\"number\":%1$d,\"bucket\":%d,\"text\":\"%s\"}}\n"
                                .formatted(number, passage.bucket(), passage.text()));
            }
        }
        Built.loadAndIndex(folder, jsonl, SCHEMA.formatted(""), SCHEMA.formatted(" @index"));
    }

    static OurText open(Path folder) {
        return new OurText(Graph.open(OurServer.store(folder), GraphOptions.defaults()));
    }

    static String query(Filter filter, int limit) {
        return "query q($q: String) { match { $d: Doc %s } return { $d.number, bm25($d.text, $q) as score } order { score } limit %d }"
                .formatted(filter == Filter.ALL ? "" : "$d.%s >= %d".formatted(filter.column, filter.least), limit);
    }

    /** The number and the score of each row, in turn. */
    List<Object> search(String query, String words) {
        List<Object> values = new ArrayList<>();
        OurEmbedded.read(graph, query, Map.of("q", words), values::add);
        return values;
    }

    @Override
    public void close() {
        graph.close();
    }
}
