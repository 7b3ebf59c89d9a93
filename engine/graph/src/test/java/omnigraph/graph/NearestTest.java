package omnigraph.graph;

import static omnigraph.compiler.error.ErrorCode.INVALID_INPUT;
import static omnigraph.compiler.error.ErrorCode.INVALID_SOURCE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.result.ResultRanking;
import omnigraph.graph.result.Rows;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Exact vector search. */
@Tag("simd")
class NearestTest extends VectorFixture {
    @Test
    void agreesWithBruteForceOverFilesOverlayDeletesAndNulls() {
        create(SCHEMA, GraphOptions.defaults().withUpkeep(64 << 10, 1 << 20));
        put(0, 3000, n -> n % 7 == 0 ? null : gaussian(DIMENSION));
        put(3000, 3600, _ -> gaussian(DIMENSION));
        put(2950, 3050, n -> n % 3 == 0 ? null : gaussian(DIMENSION));
        mutate("delete Doc where n < 100");
        model.keySet().removeIf(n -> n < 100);
        reopen(GraphOptions.defaults());

        List<float[]> queries =
                Stream.generate(() -> gaussian(DIMENSION)).limit(3).toList();
        for (int limit : List.of(1, 10, 700, 5000)) {
            for (Condition condition : List.of(new Condition("$d.n >= 2990", n -> n >= 2990), Condition.NONE)) {
                assertThat(quality(graph.snapshot(), condition, limit, queries)).isEqualTo(new Quality(1, 0));
            }
        }
    }

    @Test
    void equalDistancesAreOrderedById() {
        create(SCHEMA, TINY_OVERLAYS);
        float[] twin = gaussian(DIMENSION);
        put(200, 400, _ -> twin);
        put(0, 200, n -> n % 50 == 0 ? twin : gaussian(DIMENSION));

        assertThat(search(graph.snapshot(), source("", 6), twin).hits())
                .extracting(Hit::n)
                .containsExactly(0, 50, 100, 150, 200, 201);
    }

    @Test
    void distancesBeyondTheRangeOfAFloatAreItsLargest() {
        create(SCHEMA);
        float[] scales = {Float.MAX_VALUE, -Float.MAX_VALUE, 1e18f, 1e-22f, 2e-23f, Float.MIN_VALUE};
        put(0, scales.length, n -> filled(scales[n]));

        assertThat(quality(graph.snapshot(), Condition.NONE, 5, List.of(filled(0), filled(-Float.MAX_VALUE)))
                        .recall())
                .isOne();
        assertThat(search(graph.snapshot(), source("", 6), filled(0)).hits().getLast())
                .isEqualTo(new Hit(1, Float.MAX_VALUE));
    }

    @Test
    void aVectorOfTheWrongLengthOrNotFiniteIsRefused() {
        create(SCHEMA);
        put(0, 3, _ -> gaussian(DIMENSION));

        refused(INVALID_INPUT, "an array of 47", () -> search(graph.snapshot(), source("", 1), gaussian(47)));
        refused(INVALID_INPUT, "NaN", () -> search(graph.snapshot(), source("", 1), filled(Float.NaN)));
        refused(
                INVALID_INPUT,
                "Infinity",
                () -> search(graph.snapshot(), source("", 1), filled(Float.NEGATIVE_INFINITY)));
        refused(
                INVALID_INPUT,
                "an array of 2",
                () -> load(LoadMode.APPEND, "{'type':'Doc','data':{'k':'x','n':9,'v':[1,2]}}"));
        refused(INVALID_INPUT, "NaN", () -> put(9, 10, _ -> filled(Float.NaN)));
    }

    @Test
    void theResultDescribesItsRanking() {
        create(SCHEMA);
        QueryRequest request = QueryRequest.of(source("", 2), Map.of("v", filled(0)));
        var ranking = new ResultRanking("nearest", false, true, List.of("far"));
        assertThat(graph.snapshot().query(request).ranking()).isEqualTo(ranking);

        put(0, 3, _ -> gaussian(DIMENSION));
        Rows rows = graph.snapshot().query(request);
        assertThat(rows.ranking()).isEqualTo(ranking).isEqualTo(rows.ranking());
        assertThat(rows.toList()).hasSize(2);
        assertThat(rows.ranking()).isEqualTo(ranking);
        assertThat(graph.snapshot()
                        .query(request("match { $d: Doc } return { $d.n }"))
                        .ranking())
                .isNull();
    }

    @Test
    void theSettingTakesOnlyItsTwoValues() {
        create(SCHEMA);

        assertThat(graph.snapshot()
                        .query(QueryRequest.of(EXACT + "show vector_search;"))
                        .toList()
                        .getFirst()
                        .values())
                .containsExactly("vector_search", "exact", "auto", "file", "request");
        refused(INVALID_SOURCE, "auto or exact", () -> explain("set vector_search = fast;"));
    }

    private static float[] filled(float value) {
        float[] vector = new float[DIMENSION];
        Arrays.fill(vector, value);
        return vector;
    }
}
