package omnigraph.graph.text;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import omnigraph.graph.search.Meter;
import omnigraph.graph.table.FileRows;
import omnigraph.planner.Costs;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.Term;
import org.apache.lucene.index.TermStates;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.BulkScorer;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.LeafCollector;
import org.apache.lucene.search.Scorable;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Scorer;
import org.apache.lucene.search.ScorerSupplier;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.FixedBitSet;
import org.apache.lucene.util.automaton.LevenshteinAutomata;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

/** The part that a data file is. */
final class StoredText implements Part {
    private static final int TERM_COST = 200;
    /** Fewer terms are compared one by one in less time than it takes to build an automaton. */
    private static final int MIN_TERMS_FOR_AUTOMATA = 2000;
    /** How many rows are scored between two looks at the query's limits. */
    private static final int WINDOW_ROWS = 1 << 18;

    private final FileRows file;
    private final TextIndex index;
    private final Deleted deleted;
    private final Meter meter;
    /** The terms that were asked about and found. */
    private final Map<String, TermStates> found = new HashMap<>();

    private @Nullable PostingsEnum reusable;

    StoredText(FileRows file, TextIndex index, Deleted deleted, Meter meter) {
        this.file = file;
        this.index = index;
        this.deleted = deleted;
        this.meter = meter;
    }

    @Override
    public long values() {
        return index.values() - deleted.values();
    }

    @Override
    public long length() throws IOException {
        return index.terms().getSumTotalTermFreq() - deleted.length();
    }

    @Override
    public long holders(String term) throws IOException {
        TermsEnum at = seek(term);
        if (at == null) {
            return 0;
        }
        found.put(
                term, new TermStates(index.reader().getContext(), at.termState(), 0, at.docFreq(), at.totalTermFreq()));
        return (long) at.docFreq() - deleted.holders(term, at, meter);
    }

    @Override
    public void mark(TextQuery query, FixedBitSet rows) throws IOException {
        if (query.edits() == 0) {
            for (String term : query.terms()) {
                TermsEnum at = seek(term);
                if (at != null) {
                    mark(at, rows);
                }
            }
        } else if (query.edits() <= LevenshteinAutomata.MAXIMUM_SUPPORTED_DISTANCE
                && index.terms().size() >= MIN_TERMS_FOR_AUTOMATA) {
            for (String term : query.terms()) {
                TermsEnum near = query.automaton(term, meter).getTermsEnum(index.terms());
                while (near.next() != null) {
                    mark(near, rows);
                }
            }
        } else {
            TermsEnum all = index.terms().iterator();
            for (BytesRef term = all.next(); term != null; term = all.next()) {
                if (query.accepts(term.utf8ToString(), meter)) {
                    mark(all, rows);
                }
            }
        }
    }

    @Override
    public void score(Bm25 formula, Shortlist shortlist) throws IOException {
        BooleanQuery.Builder any = new BooleanQuery.Builder();
        long postings = 0;
        for (String term : formula.terms()) {
            TermStates states = found.get(term);
            if (states != null) {
                any.add(new TermQuery(new Term(TextIndex.FIELD, term), states), BooleanClause.Occur.SHOULD);
                postings += states.docFreq();
            }
        }
        if (postings == 0) {
            return;
        }
        RoaringBitmap only = shortlist.only(postings / 2);
        long seeks = only == null
                ? Integer.MAX_VALUE
                : found.size() * only.rangeCardinality(file.firstRow(), (long) file.firstRow() + file.rows());
        if (only != null && seeks * Costs.SEEK < postings) {
            meter.work(seeks * Costs.SEEK);
            scoreEach(only, scorers(any, formula, ScoreMode.COMPLETE).get(seeks), shortlist);
        } else {
            ScorerSupplier scorers =
                    scorers(any, formula, shortlist.wantsAll() ? ScoreMode.COMPLETE : ScoreMode.TOP_SCORES);
            scorers.setTopLevelScoringClause();
            scoreAll(scorers.bulkScorer(), postings, shortlist);
        }
    }

    private @Nullable TermsEnum seek(String term) throws IOException {
        meter.work(TERM_COST);
        TermsEnum terms = index.terms().iterator();
        return terms.seekExact(new BytesRef(term)) ? terms : null;
    }

    private void mark(TermsEnum term, FixedBitSet rows) throws IOException {
        meter.work(TERM_COST + term.docFreq() / 2);
        PostingsEnum postings = term.postings(reusable, PostingsEnum.NONE);
        reusable = postings;
        postings.nextDoc();
        postings.intoBitSet(DocIdSetIterator.NO_MORE_DOCS, rows, -file.firstRow());
    }

    private ScorerSupplier scorers(BooleanQuery.Builder any, Bm25 formula, ScoreMode mode) throws IOException {
        IndexSearcher searcher = new IndexSearcher(index.reader());
        searcher.setQueryCache(null);
        searcher.setSimilarity(formula);
        return searcher.createWeight(any.build(), mode, 1)
                .scorerSupplier(index.reader().getContext());
    }

    private void scoreEach(RoaringBitmap rows, Scorer scorer, Shortlist shortlist) throws IOException {
        DocIdSetIterator holders = scorer.iterator();
        PeekableIntIterator each = rows.getIntIterator();
        each.advanceIfNeeded(file.firstRow());
        while (each.hasNext() && each.peekNext() - file.firstRow() < file.rows()) {
            int offset = each.next() - file.firstRow();
            if ((holders.docID() < offset ? holders.advance(offset) : holders.docID()) == offset) {
                shortlist.offer(file.firstRow() + offset, scorer.score());
            }
        }
    }

    private void scoreAll(BulkScorer scorer, long postings, Shortlist shortlist) throws IOException {
        Collector collector = new Collector(file.firstRow(), shortlist);
        for (int from = 0; from < file.rows(); ) {
            int rows = Math.min(WINDOW_ROWS, file.rows() - from);
            meter.work(Costs.ROW * postings * rows / file.rows());
            from = scorer.score(collector, null, from, from + rows);
        }
    }

    /** Tells Lucene each rise of the bar, so that it skips the blocks that cannot reach it. */
    private static final class Collector implements LeafCollector {
        private final int firstRow;
        private final Shortlist shortlist;
        private @Nullable Scorable scorer;
        private float bar;

        Collector(int firstRow, Shortlist shortlist) {
            this.firstRow = firstRow;
            this.shortlist = shortlist;
        }

        @Override
        public void setScorer(Scorable next) throws IOException {
            scorer = next;
            bar = 0;
            raiseBar(next);
        }

        @Override
        public void collect(int offset) throws IOException {
            Scorable current = Objects.requireNonNull(scorer);
            shortlist.offer(firstRow + offset, current.score());
            raiseBar(current);
        }

        private void raiseBar(Scorable current) throws IOException {
            if (shortlist.bar() > bar) {
                bar = shortlist.bar();
                current.setMinCompetitiveScore(bar);
            }
        }
    }
}
