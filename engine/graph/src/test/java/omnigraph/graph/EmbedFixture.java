package omnigraph.graph;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import omnigraph.graph.embed.TestProvider;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Timeout;

/** A graph whose vectors come from a provider on loopback. */
@Timeout(60)
abstract class EmbedFixture extends GraphFixture {
    static final int DIMENSION = 32;
    static final String SCHEMA = """
        node Doc { key: String @key  text: String?  rank: I32?  meaning: Vector(32)? @embed(text) }
        node Chunk { key: String @key  text: String?  meaning: Vector(32) @embed("text", model="small") }
        node Foreign { key: String @key  meaning: Vector(32)? @embed(key, model="large") }
        node Plain { key: String @key }
        """;

    @AutoClose
    final TestProvider provider = new TestProvider();

    GraphOptions embedding() {
        return GraphOptions.defaults().withEmbedder(provider.embedder());
    }

    /** Spelled for a query or a record. */
    static String vectorOf(String text) {
        return Arrays.toString(TestProvider.vectorOf(text, DIMENSION));
    }

    String stored(String type, String key) {
        String read = "query q() { match { $d: %s { key: \"%s\" } } return { $d.meaning as v } }".formatted(type, key);
        return spelled(graph.snapshot()
                .query(QueryRequest.of(read))
                .toList()
                .getFirst()
                .get("v"));
    }

    /** There are so many entities, and each has the vector of its text. */
    void assertAllFollowTheirText(String type, int count) {
        String read = "query q() { match { $d: %s } return { $d.text as t, $d.meaning as v } }".formatted(type);
        List<Map<String, Object>> rows =
                graph.snapshot().query(QueryRequest.of(read)).toList();
        assertThat(rows)
                .hasSize(count)
                .allSatisfy(row -> assertThat(spelled(row.get("v")))
                        .isEqualTo(row.get("t") instanceof String text && !text.isBlank() ? vectorOf(text) : "null"));
    }

    private static String spelled(Object vector) {
        return vector instanceof float[] array ? Arrays.toString(array) : String.valueOf(vector);
    }
}
