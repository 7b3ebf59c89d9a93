package omnigraph.bench.reads;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.QueryRequest;
import omnigraph.graph.result.RowBatch;
import omnigraph.graph.result.Rows;
import org.jspecify.annotations.Nullable;

/** Our embedded side. It passes the query's text each time and, like the peers, takes values as objects. */
public final class OurEmbedded {
    private OurEmbedded() {}

    /** Takes the graph's folder. */
    public static void main(String[] args) throws IOException {
        try (Graph graph = Graph.open(Path.of(args[0]), GraphOptions.defaults())) {
            EmbeddedLoop.serve((query, parameters, values) -> read(graph, query.gq(), parameters, values));
        }
    }

    public static void read(
            Graph graph, String query, Map<String, Object> parameters, Consumer<@Nullable Object> values) {
        Rows rows = graph.snapshot().query(QueryRequest.of(query, parameters));
        int columns = rows.columns().size();
        for (RowBatch batch; (batch = rows.next()) != null; ) {
            for (int row = 0; row < batch.size(); row++) {
                for (int column = 0; column < columns; column++) {
                    values.accept(batch.column(column).get(row));
                }
            }
        }
    }
}
