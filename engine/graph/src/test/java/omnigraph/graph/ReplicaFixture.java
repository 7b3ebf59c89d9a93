package omnigraph.graph;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import omnigraph.graph.write.MutationResult;
import omnigraph.storage.Root;
import omnigraph.storage.cloud.TestStore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** One graph on a real S3 server, and replicas that share nothing else. */
@Timeout(120)
abstract class ReplicaFixture {
    static final String SCHEMA = "node Item { name: String @key  n: I32? }";

    final Root.Cloud root = TestStore.S3.freshRoot();

    @TempDir
    Path caches;

    private final List<Replica> replicas = new ArrayList<>();

    @BeforeEach
    void create() {
        Graph.create(root, SCHEMA, GraphOptions.defaults()).close();
    }

    @AfterEach
    void closeReplicas() throws IOException {
        for (Replica replica : replicas) {
            replica.close();
        }
        replicas.clear();
    }

    Replica replica() {
        return replica(GraphOptions.defaults());
    }

    Replica replica(GraphOptions options) {
        replicas.add(new Replica(root, caches.resolve(UUID.randomUUID().toString()), options));
        return replicas.getLast();
    }

    static MutationResult insert(Replica replica, String name) {
        return GraphFixture.mutate(replica.graph, "insert Item { name: \"%s\" }".formatted(name));
    }

    static List<String> names(Replica replica) {
        return names(replica.graph.snapshot());
    }

    static List<String> names(Snapshot snapshot) {
        return GraphFixture.rows(snapshot, "match { $i: Item } return { $i.name }");
    }
}
