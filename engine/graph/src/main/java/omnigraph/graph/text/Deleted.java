package omnigraph.graph.text;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import omnigraph.graph.search.Meter;
import omnigraph.graph.table.FileRows;
import omnigraph.graph.table.Stretch;
import omnigraph.planner.Costs;
import org.apache.lucene.index.NumericDocValues;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.DocIdSetIterator;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

/** What a file's index holds of the rows that a Lance version has deleted. */
final class Deleted {
    /** Rarer terms are counted again each time, which bounds what is remembered by the size of the index. */
    private static final int MIN_HOLDERS_TO_REMEMBER = 256;

    private final RoaringBitmap offsets = new RoaringBitmap();
    private final Map<String, Integer> holders = new ConcurrentHashMap<>();
    private long values;
    private long length;

    Deleted(Stretch version, FileRows file, TextIndex index, Meter meter) {
        version.forEachDeletedInVersion(file, row -> {
            meter.work(Costs.HASH);
            offsets.add(row - file.firstRow());
        });
        try {
            NumericDocValues lengths = index.reader().getNormValues(TextIndex.FIELD);
            for (PeekableIntIterator each = offsets.getIntIterator(); lengths != null && each.hasNext(); ) {
                if (lengths.advanceExact(each.next())) {
                    values++;
                    length += lengths.longValue();
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    long values() {
        return values;
    }

    long length() {
        return length;
    }

    /** How many hold the term at which {@code found} stands. */
    int holders(String term, TermsEnum found, Meter meter) throws IOException {
        Integer known = values == 0 ? Integer.valueOf(0) : holders.get(term);
        if (known != null) {
            return known;
        }
        meter.work(Costs.HASH * Math.min(values, found.docFreq()));
        PostingsEnum postings = found.postings(null, PostingsEnum.NONE);
        PeekableIntIterator dead = offsets.getIntIterator();
        int count = 0;
        while (dead.hasNext() && postings.advance(dead.peekNext()) != DocIdSetIterator.NO_MORE_DOCS) {
            dead.advanceIfNeeded(postings.docID());
            if (dead.hasNext() && dead.peekNext() == postings.docID()) {
                count++;
                dead.next();
            }
        }
        if (found.docFreq() >= MIN_HOLDERS_TO_REMEMBER) {
            holders.put(term, count);
        }
        return count;
    }
}
