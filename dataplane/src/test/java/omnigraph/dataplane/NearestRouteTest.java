package omnigraph.dataplane;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static omnigraph.dataplane.TestServer.with;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import omnigraph.dataplane.Client.Reply;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.schema.DataLoss;
import omnigraph.graph.write.WriteOptions;
import org.junit.jupiter.api.Test;

class NearestRouteTest extends ServerFixture {
    private static final String SEARCH = """
            {"query": "query q($at: Vector(2)) { match { $s: Spot } return { $s.n, nearest($s.at, $at) } order { nearest($s.at, $at) } limit 1 }",
             "params": {"at": [7, 3.5]}}""";

    @Test
    void theBodySaysWhichSearchRan() throws IOException {
        graph.applySchema(
                WriteOptions.DEFAULT,
                TestServer.SCHEMA + "node Spot { n: I32 at: Vector(2) @index }",
                DataLoss.REFUSED);
        String spots = IntStream.range(0, 20_000)
                .mapToObj(n ->
                        "{\"type\":\"Spot\",\"data\":{\"n\":%d,\"at\":[%d,%d]}}\n".formatted(n, n / 100, n % 100 * 4))
                .collect(joining());
        graph.load(WriteOptions.DEFAULT, LoadMode.OVERWRITE, new ByteArrayInputStream(spots.getBytes(UTF_8)));
        graph.maintenance().optimize(WriteOptions.DEFAULT);
        Client client = as("reader");

        Reply approximate = client.post("query", SEARCH).ok();
        Reply exact = client.post("query", with(SEARCH, "\"settings\":{\"vector_search\":\"exact\"}"))
                .ok();

        assertThat(approximate.at("ranking"))
                .isEqualTo(Map.of(
                        "by",
                        "nearest",
                        "order",
                        "ascending",
                        "exhaustive",
                        false,
                        "score_columns",
                        List.of("s._distance")));
        assertThat(exact.at("ranking", "exhaustive")).isEqualTo(true);
        assertThat(exact.body()).contains("[{\"s.n\":701,\"s._distance\":0.25}]");
        client.post("query", with(SEARCH, "\"settings\":{\"vector_search\":\"fast\"}"))
                .refused(400, "bad_request", "auto or exact");
        client.post("query", SEARCH.replace("3.5", "3.5, 1")).refused(400, "bad_request", "Vector(2)");
        client.post("query", SEARCH.replace("3.5", "1e39")).refused(400, "bad_request", "F32");
    }
}
