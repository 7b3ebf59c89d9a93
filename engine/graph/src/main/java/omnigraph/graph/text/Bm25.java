package omnigraph.graph.text;

import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.lucene.index.FieldInvertState;
import org.apache.lucene.search.CollectionStatistics;
import org.apache.lucene.search.TermStatistics;
import org.apache.lucene.search.similarities.Similarity;

/** The formula, with the statistics of a whole table. Lucene's own rounds lengths, and knows only one file. */
final class Bm25 extends Similarity {
    private static final double K1 = 1.2;
    private static final double B = 0.75;

    private final Map<String, Double> idfs;
    private final double meanLength;

    Bm25(Map<String, Double> idfs, double meanLength) {
        this.idfs = idfs;
        this.meanLength = meanLength;
    }

    static double idf(long values, long holders) {
        return Math.log(1 + ((double) (values - holders) + 0.5) / ((double) holders + 0.5));
    }

    /** The query's terms that some live row holds. */
    Set<String> terms() {
        return idfs.keySet();
    }

    /** A row's score is the sum of these, taken as doubles and then rounded. */
    SimScorer of(String term) {
        double weight = Objects.requireNonNull(idfs.get(term)) * (K1 + 1);
        double perTerm = K1 * B / meanLength;
        return new SimScorer() {
            @Override
            public float score(float frequency, long length) {
                return (float) (weight * frequency / (frequency + K1 * (1 - B) + perTerm * (double) length));
            }
        };
    }

    @Override
    public long computeNorm(FieldInvertState value) {
        return value.getLength();
    }

    @Override
    public SimScorer scorer(float boost, CollectionStatistics ofFile, TermStatistics... terms) {
        return of(terms[0].term().utf8ToString());
    }
}
