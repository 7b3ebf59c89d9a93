import com.kuzudb.Connection;
import com.kuzudb.Database;
import com.kuzudb.FlatTuple;
import com.kuzudb.PreparedStatement;
import com.kuzudb.QueryResult;
import com.kuzudb.Value;
import java.util.HashMap;
import java.util.Map;
import omnigraph.bench.reads.EmbeddedLoop;
import omnigraph.bench.reads.Query;

/** Kuzu's side of the analytics rows, with its default threads and buffer pool. Takes the database's file. */
void main(String[] args) throws Exception {
    try (var database = new Database(args[0]);
            var connection = new Connection(database)) {
        EmbeddedLoop.reply(Long.toString(connection.getMaxNumThreadForExec()));
        Map<Query, PreparedStatement> prepared = new HashMap<>();
        EmbeddedLoop.serve((query, parameters, values) -> {
            PreparedStatement statement = prepared.computeIfAbsent(query, _ -> connection.prepare(query.cypher()));
            Map<String, Value> bound = new HashMap<>();
            parameters.forEach((name, value) -> bound.put(name, new Value(value)));
            try (QueryResult result = connection.execute(statement, bound)) {
                if (!result.isSuccess()) {
                    throw new IllegalStateException(query.label() + ": " + result.getErrorMessage());
                }
                long columns = result.getNumColumns();
                while (result.hasNext()) {
                    try (FlatTuple row = result.getNext()) {
                        for (int column = 0; column < columns; column++) {
                            try (Value value = row.getValue(column)) {
                                values.accept(value.getValue());
                            }
                        }
                    }
                }
            }
            bound.values().forEach(Value::close);
        });
    }
}
