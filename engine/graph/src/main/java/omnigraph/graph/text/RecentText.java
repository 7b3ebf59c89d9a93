package omnigraph.graph.text;

import it.unimi.dsi.fastutil.ints.Int2DoubleOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import omnigraph.compiler.catalog.Property;
import omnigraph.graph.search.Meter;
import omnigraph.graph.table.Change;
import omnigraph.graph.table.Stretch;
import omnigraph.graph.table.Table;
import omnigraph.graph.table.TableReader;
import omnigraph.planner.Costs;
import org.apache.lucene.search.similarities.Similarity;
import org.apache.lucene.util.FixedBitSet;

/** The part that a stretch of the overlay is: the values that its changes brought, less those that they replaced. */
record RecentText(Index index, int firstRow, Meter meter) implements Part {

    static RecentText of(Stretch stretch, TableReader reader, Property column, Meter meter) {
        Index index =
                stretch.derive(column, Index.class, meter.blocking(), () -> new Index(stretch, reader, column, meter));
        return new RecentText(index, reader.table().overlayStart() + stretch.start(), meter);
    }

    @Override
    public long values() {
        return index.values;
    }

    @Override
    public long length() {
        return index.length;
    }

    @Override
    public long holders(String term) {
        Postings postings = index.terms.get(term);
        return postings == null ? 0 : (long) postings.size - postings.killed;
    }

    @Override
    public void mark(TextQuery query, FixedBitSet rows) {
        for (String term : query.edits() == 0 ? query.terms() : index.terms.keySet()) {
            Postings postings = index.terms.get(term);
            if (postings != null && query.accepts(term, meter)) {
                meter.work((long) Costs.ROW * postings.size);
                for (int i = 0; i < postings.size; i++) {
                    rows.set(firstRow + postings.offset(i));
                }
            }
        }
    }

    @Override
    public void score(Bm25 formula, Shortlist shortlist) {
        Int2DoubleOpenHashMap sums = new Int2DoubleOpenHashMap(0);
        for (String term : formula.terms()) {
            Postings postings = index.terms.get(term);
            if (postings != null) {
                meter.work((long) Costs.HASH * postings.size);
                sums.ensureCapacity(sums.size() + postings.size);
                Similarity.SimScorer scorer = formula.of(term);
                for (int i = 0; i < postings.size; i++) {
                    int offset = postings.offset(i);
                    sums.addTo(offset, scorer.score((float) postings.frequency(i), index.lengths[offset]));
                }
            }
        }
        sums.int2DoubleEntrySet()
                .fastForEach(sum -> shortlist.offer(firstRow + sum.getIntKey(), (float) sum.getDoubleValue()));
    }

    private static final class Postings {
        /** Each offset, then its frequency. */
        private int[] pairs = IntArrays.EMPTY_ARRAY;

        private int size;
        private int killed;

        int offset(int position) {
            return pairs[2 * position];
        }

        int frequency(int position) {
            return pairs[2 * position + 1];
        }

        void add(int offset) {
            if (size == 0 || offset(size - 1) != offset) {
                pairs = IntArrays.grow(pairs, 2 * size + 2);
                pairs[2 * size++] = offset;
            }
            pairs[2 * size - 1]++;
        }
    }

    /** Never changed once it is built. */
    static final class Index {
        private final Map<String, Postings> terms = new HashMap<>();
        private final int[] lengths;
        private long values;
        private long length;

        Index(Stretch stretch, TableReader reader, Property column, Meter meter) {
            lengths = new int[stretch.size()];
            Table table = reader.table();
            for (int offset = 0; offset < lengths.length; offset++) {
                int row = table.overlayStart() + stretch.start() + offset;
                if (table.changes().get(stretch.start() + offset).kind() != Change.Kind.DELETE
                        && reader.value(column, row) instanceof String text) {
                    List<String> held = count(text, 1, meter);
                    lengths[offset] = held.size();
                    for (String term : held) {
                        postings(term).add(offset);
                    }
                }
            }
            stretch.forEachKilled(row -> {
                if (reader.value(column, row) instanceof String text) {
                    new HashSet<>(count(text, -1, meter)).forEach(term -> postings(term).killed++);
                }
            });
        }

        private List<String> count(String text, int sign, Meter meter) {
            meter.work((long) Analysis.COST_PER_CHAR * text.length());
            List<String> held = Analysis.terms(text);
            values += sign;
            length += (long) sign * held.size();
            return held;
        }

        private Postings postings(String term) {
            return terms.computeIfAbsent(term, _ -> new Postings());
        }
    }
}
