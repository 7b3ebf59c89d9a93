package omnigraph.graph.text;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import omnigraph.compiler.error.EditDistance;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.search.Meter;
import org.apache.lucene.search.FuzzyQuery;
import org.apache.lucene.util.automaton.CompiledAutomaton;

/** The distinct terms of a query, and how far from one of them a term may be. */
public final class TextQuery {
    /** Also the most that Lucene takes. */
    private static final int MAX_TERMS = 1024;

    private static final int AUTOMATON_COST = 100_000;

    private final Set<String> terms;
    private final int edits;
    private final Map<String, CompiledAutomaton> automata = new HashMap<>();

    private TextQuery(Set<String> terms, int edits) {
        this.terms = terms;
        this.edits = edits;
    }

    public static TextQuery of(String text, long edits, Meter meter) {
        meter.work((long) Analysis.COST_PER_CHAR * text.length());
        Set<String> terms = new TreeSet<>(Analysis.terms(text));
        if (terms.size() > MAX_TERMS) {
            throw GraphException.limitExceeded("search_max_terms", MAX_TERMS, terms.size());
        }
        return new TextQuery(terms, (int) Math.min(edits, Integer.MAX_VALUE));
    }

    /** Tests one value, without an index. */
    public boolean matches(String text, Meter meter) {
        meter.work((long) Analysis.COST_PER_CHAR * text.length());
        return Analysis.terms(text).stream().anyMatch(term -> accepts(term, meter));
    }

    Set<String> terms() {
        return terms;
    }

    int edits() {
        return edits;
    }

    /** Accepts the terms that are near this one. Lucene has these for one or two edits. */
    CompiledAutomaton automaton(String term, Meter meter) {
        return automata.computeIfAbsent(term, _ -> {
            meter.work(AUTOMATON_COST);
            return FuzzyQuery.getFuzzyAutomaton(term, edits, 0, false);
        });
    }

    boolean accepts(String term, Meter meter) {
        if (edits == 0) {
            return terms.contains(term);
        }
        int letters = term.codePointCount(0, term.length());
        for (String wanted : terms) {
            meter.work(letters);
            if (Math.abs(wanted.codePointCount(0, wanted.length()) - letters) <= edits
                    && EditDistance.between(wanted, term) <= edits) {
                return true;
            }
        }
        return false;
    }
}
