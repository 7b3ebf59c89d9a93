package omnigraph.bench.reads;

import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Checks that two systems do the same work, before either is timed. */
public final class Answers {
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+(E-?\\d+)?)?");

    /** Floats that are added in another order round differently. Integers below 10^11 must still be equal. */
    private static final double RELATIVE_ERROR = 1e-11;

    private Answers() {}

    static void requireSame(
            List<? extends Query> queries, List<Integer> pages, Reader ours, String peerName, Reader peer)
            throws IOException, InterruptedException {
        int values = 0;
        for (Query query : queries) {
            for (int page : pages) {
                List<String> our = answer(ours, query, page), their = answer(peer, query, page);
                if (!agree(our, their)) {
                    throw new IllegalStateException("%s with %s: we answer %s, %s %s"
                            .formatted(query.label(), query.sampleParameters(page), our, peerName, their));
                }
                values += our.size();
            }
        }
        System.err.printf("the answers agree on %,d values%n", values);
    }

    private static List<String> answer(Reader reader, Query query, int page) throws IOException, InterruptedException {
        List<String> values = reader.answer(query, page);
        return query.isOrdered() ? values : values.stream().sorted().toList();
    }

    public static boolean agree(List<String> ours, List<String> theirs) {
        return ours.size() == theirs.size()
                && IntStream.range(0, ours.size()).allMatch(i -> agree(ours.get(i), theirs.get(i)));
    }

    /** Numbers go by value, since our sums are floats even where a peer's are integers. */
    private static boolean agree(String ours, String theirs) {
        if (!NUMBER.matcher(ours).matches() || !NUMBER.matcher(theirs).matches()) {
            return ours.equals(theirs);
        }
        double expected = Double.parseDouble(theirs);
        return Math.abs(Double.parseDouble(ours) - expected) <= RELATIVE_ERROR * Math.abs(expected);
    }
}
