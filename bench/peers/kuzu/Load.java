import com.kuzudb.Connection;
import com.kuzudb.Database;
import com.kuzudb.QueryResult;
import java.util.List;
import omnigraph.bench.reads.EmbeddedLoop;

/** Takes the database's file and statements to run in it. Replies with the nanoseconds that took, closing included. */
void main(String[] args) {
    // Unpacks the native library, which is no part of a load.
    new Database().close();
    long start = System.nanoTime();
    try (var database = new Database(args[0]);
            var connection = new Connection(database)) {
        for (String statement : List.of(args).subList(1, args.length)) {
            try (QueryResult result = connection.query(statement)) {
                if (!result.isSuccess()) {
                    throw new IllegalStateException(statement + ": " + result.getErrorMessage());
                }
            }
        }
    }
    EmbeddedLoop.reply(Long.toString(System.nanoTime() - start));
}
