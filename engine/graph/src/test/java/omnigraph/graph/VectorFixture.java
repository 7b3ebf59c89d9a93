package omnigraph.graph;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.result.Rows;

/** A graph of numbered documents with vectors, and a map of the same that is searched by brute force. */
abstract class VectorFixture extends GraphFixture {
    static final int DIMENSION = 48;
    static final String EXACT = "set vector_search = exact;";
    static final String SCHEMA =
            "node Doc { k: String @key n: I32 v: Vector(%d)? @index } edge Cites: Doc -> Doc".formatted(DIMENSION);

    final Random random = new Random(8);

    /** Without those whose vector is null. */
    final Map<Integer, float[]> model = new HashMap<>();

    record Hit(int n, float distance) {}

    record Answer(List<Hit> hits, boolean exhaustive) {}

    /** Clauses about {@code $d}, and the numbers that they keep. */
    record Condition(String clauses, IntPredicate keeps) {
        static final Condition NONE = new Condition("", _ -> true);
    }

    record Quality(double recall, int approximateAnswers) {}

    /** Gaussian clusters in a space of so many dimensions, which lies askew in that of the vectors. */
    final class Clusters {
        private final float[][] axes;
        private final float[][] centres;
        private final double spread;

        Clusters(int count, int dimensions, double spread) {
            this.axes = IntStream.range(0, dimensions)
                    .mapToObj(_ -> gaussian(DIMENSION))
                    .toArray(float[][]::new);
            this.centres = IntStream.range(0, count)
                    .mapToObj(_ -> gaussian(dimensions))
                    .toArray(float[][]::new);
            this.spread = spread;
        }

        float[] in(int cluster) {
            float[] vector = new float[DIMENSION];
            for (int axis = 0; axis < axes.length; axis++) {
                float along = (float) (centres[cluster][axis] + spread * random.nextGaussian());
                for (int i = 0; i < DIMENSION; i++) {
                    vector[i] += along * axes[axis][i];
                }
            }
            return vector;
        }

        float[] any() {
            return in(random.nextInt(centres.length));
        }

        float[] between() {
            float[] vector = any();
            float[] other = any();
            for (int i = 0; i < DIMENSION; i++) {
                vector[i] = 0.6f * vector[i] + 0.4f * other[i];
            }
            return vector;
        }
    }

    float[] gaussian(int dimension) {
        float[] vector = new float[dimension];
        for (int i = 0; i < dimension; i++) {
            vector[i] = (float) random.nextGaussian();
        }
        return vector;
    }

    /** Loads the documents from {@code from} up to {@code to}. A vector may be null. */
    void put(int from, int to, IntFunction<float[]> vectors) {
        load(
                LoadMode.MERGE,
                IntStream.range(from, to)
                        .mapToObj(n -> {
                            float[] vector = vectors.apply(n);
                            model.compute(n, (_, _) -> vector);
                            return "{'type':'Doc','data':{'k':'%06d','n':%d,'v':%s}}\n"
                                    .formatted(n, n, Arrays.toString(vector));
                        })
                        .collect(joining()));
    }

    void buildIndexes() {
        graph.maintenance().buildIndexes(null, "main", Set.of());
    }

    static String source(String clauses, int limit) {
        return "query q($v: Vector(%d)) { match { $d: Doc %s } return { $d.n, nearest($d.v, $v) as far } order { nearest($d.v, $v) } limit %d }"
                .formatted(DIMENSION, clauses, limit);
    }

    static Answer search(Snapshot snapshot, String source, float[] query) {
        Rows rows = snapshot.query(QueryRequest.of(source, Map.of("v", query)));
        boolean exhaustive = Objects.requireNonNull(rows.ranking()).exhaustive();
        return new Answer(
                rows.toList().stream()
                        .map(row -> new Hit((Integer) row.get("d.n"), (Float) row.get("far")))
                        .toList(),
                exhaustive);
    }

    List<Hit> expected(Condition condition, int limit, float[] query) {
        float[] distances = new float[model.size()];
        List<Hit> all = new ArrayList<>();
        model.forEach((n, vector) -> {
            if (condition.keeps.test(n)) {
                distances[all.size()] = distance(query, vector);
                all.add(new Hit(n, distances[all.size()]));
            }
        });
        Arrays.sort(distances, 0, all.size());
        return all.stream()
                .filter(hit -> hit.distance <= distances[Math.min(limit, all.size()) - 1])
                .sorted(Comparator.comparingDouble(Hit::distance).thenComparingInt(Hit::n))
                .limit(limit)
                .toList();
    }

    /** Also asserts what holds of every answer: it is full and in order, of live rows that match, with true distances. */
    Quality quality(Snapshot snapshot, Condition condition, int limit, List<float[]> queries) {
        double recall = 0;
        int approximate = 0;
        for (float[] query : queries) {
            Answer answer = search(snapshot, source(condition.clauses, limit), query);
            List<Hit> expected = expected(condition, limit, query);
            assertThat(answer.hits)
                    .hasSameSizeAs(expected)
                    .doesNotHaveDuplicates()
                    .isSortedAccordingTo(Comparator.comparingDouble(Hit::distance))
                    .allMatch(hit -> condition.keeps.test(hit.n) && model.containsKey(hit.n))
                    .allMatch(hit -> hit.distance == distance(query, model.get(hit.n)));
            if (answer.exhaustive) {
                assertThat(answer.hits).isEqualTo(expected);
            } else {
                approximate++;
            }
            recall += (double) answer.hits.stream()
                            .filter(hit -> hit.distance <= expected.getLast().distance)
                            .count()
                    / expected.size();
        }
        return new Quality(recall / queries.size(), approximate);
    }

    String explain(String settings) {
        return graph.snapshot().query(QueryRequest.of(settings + " explain " + source("", 10))).toList().stream()
                .filter(row -> "Vectors".equals(row.get("node")))
                .map(row -> (String) row.get("detail"))
                .collect(joining("\n"));
    }

    private static float distance(float[] first, float[] second) {
        double sum = 0;
        for (int i = 0; i < first.length; i++) {
            sum += ((double) first[i] - second[i]) * ((double) first[i] - second[i]);
        }
        return (float) Math.min(sum, Float.MAX_VALUE);
    }
}
