package omnigraph.bench.search;

import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import omnigraph.bench.search.Embeddings.Document;
import org.apache.lucene.util.VectorUtil;
import org.apache.lucene.util.hnsw.NeighborQueue;

/** The right answers to the first queries under each filter, by comparing each with every document. */
final class Truth {
    static final int TOP = 10;
    static final int QUERIES = 200;

    private final Map<Filter, NeighborQueue[]> closest = new EnumMap<>(Filter.class);

    Truth(Embeddings data, float[][] queries) {
        for (Filter filter : Filter.values()) {
            closest.put(
                    filter,
                    Stream.generate(() -> new NeighborQueue(TOP, false))
                            .limit(QUERIES)
                            .toArray(NeighborQueue[]::new));
        }
        float[] scores = new float[QUERIES];
        for (int number = 0; number < data.documents; number++) {
            Document document = data.document(number);
            for (int query = 0; query < QUERIES; query++) {
                scores[query] = -VectorUtil.squareDistance(queries[query], document.vector());
            }
            for (var each : closest.entrySet()) {
                for (int query = 0; query < QUERIES && each.getKey().keeps(document); query++) {
                    each.getValue()[query].insertWithOverflow(number, scores[query]);
                }
            }
        }
    }

    /** What share of the right documents a search gives, which takes a query's number. It stops once that must be under {@code least}. */
    double recall(Filter filter, IntFunction<int[]> search, double least) {
        NeighborQueue[] right = Objects.requireNonNull(closest.get(filter));
        long found = 0;
        long wanted = 0;
        for (int query = 0; query < QUERIES && (double) (wanted - found) <= (1 - least) * QUERIES * TOP; query++) {
            int[] expected = right[query].nodes();
            found += IntStream.of(search.apply(query))
                    .distinct()
                    .filter(given -> IntStream.of(expected).anyMatch(each -> each == given))
                    .count();
            wanted += expected.length;
        }
        return (double) found / wanted;
    }
}
