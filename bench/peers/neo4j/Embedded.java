import java.nio.file.Path;
import java.util.List;
import omnigraph.bench.reads.EmbeddedLoop;
import org.neo4j.dbms.api.DatabaseManagementServiceBuilder;

/** Neo4j's side of the embedded rows, run from source on Neo4j's class path. It also builds the key index. */
void main(String[] args) throws Exception {
    Path home = Path.of(args[0]);
    var service = new DatabaseManagementServiceBuilder(home)
            .loadPropertiesFromFile(home.resolve("conf/neo4j.conf"))
            .build();
    try {
        var database = service.database("neo4j");
        database.executeTransactionally("CREATE CONSTRAINT IF NOT EXISTS FOR (p:Page) REQUIRE p.slug IS UNIQUE");
        database.executeTransactionally("CALL db.awaitIndexes(3600)");
        EmbeddedLoop.serve((query, parameters, values) -> {
            try (var transaction = database.beginTx();
                    var result = transaction.execute(query.cypher(), parameters)) {
                List<String> columns = result.columns();
                result.accept(row -> {
                    columns.forEach(column -> values.accept(row.get(column)));
                    return true;
                });
            }
        });
    } finally {
        service.shutdown();
    }
}
