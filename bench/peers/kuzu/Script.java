import com.kuzudb.Connection;
import com.kuzudb.Database;
import com.kuzudb.FlatTuple;
import com.kuzudb.QueryResult;
import com.kuzudb.Value;
import java.util.List;
import java.util.StringJoiner;
import omnigraph.bench.reads.EmbeddedLoop;

/**
 * Takes the database's file and statements to run in it. Replies with the nanoseconds that took, closing included, and
 * then with the values of their results.
 */
void main(String[] args) {
    // Unpacks the native library, which is no part of a load.
    new Database().close();
    var values = new StringJoiner("\t");
    long start = System.nanoTime();
    try (var database = new Database(args[0]);
            var connection = new Connection(database)) {
        for (String statement : List.of(args).subList(1, args.length)) {
            try (QueryResult result = connection.query(statement)) {
                if (!result.isSuccess()) {
                    throw new IllegalStateException(statement + ": " + result.getErrorMessage());
                }
                addValues(result, values);
            }
        }
    }
    EmbeddedLoop.reply(Long.toString(System.nanoTime() - start));
    EmbeddedLoop.reply(values.toString());
}

void addValues(QueryResult result, StringJoiner values) {
    while (result.hasNext()) {
        try (FlatTuple row = result.getNext()) {
            for (int column = 0; column < result.getNumColumns(); column++) {
                try (Value value = row.getValue(column)) {
                    values.add(String.valueOf(value.<Object>getValue()));
                }
            }
        }
    }
}
