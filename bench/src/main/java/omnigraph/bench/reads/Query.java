package omnigraph.bench.reads;

import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/** One question about the {@link LinkGraph}, in both languages. */
public sealed interface Query permits Work, Analysis {
    String label();

    String gq();

    String cypher();

    /** A query that starts from one node starts from {@code page}. */
    Map<String, Object> parameters(int page, RandomGenerator random);

    /** The same in every process, so that answers can be compared. */
    default Map<String, Object> sampleParameters(int page) {
        return parameters(page, new SplittableRandom(page));
    }

    /** Whether every system must give the rows in one order. */
    boolean isOrdered();
}
