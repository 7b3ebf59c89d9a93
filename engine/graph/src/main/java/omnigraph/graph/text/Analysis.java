package omnigraph.graph.text;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import omnigraph.graph.search.Lucene;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.CharArraySet;
import org.apache.lucene.analysis.FilteringTokenFilter;
import org.apache.lucene.analysis.LowerCaseFilter;
import org.apache.lucene.analysis.StopFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.miscellaneous.ASCIIFoldingFilter;
import org.apache.lucene.analysis.snowball.SnowballFilter;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.util.CharTokenizer;
import org.apache.lucene.util.UnicodeUtil;
import org.tartarus.snowball.ext.EnglishStemmer;

/** Turns text into terms, the same way for values and for queries. A change here needs a new version of {@link TextIndex}. */
final class Analysis extends Analyzer {
    /** About what one character costs to analyse, in the units of {@link omnigraph.planner.Costs}. */
    static final int COST_PER_CHAR = 8;

    static {
        Lucene.quiet();
    }

    static final Analysis ENGLISH = new Analysis();

    private static final int MAX_TOKEN_BYTES = 39;
    /** The most that Lucene allows. It cuts a longer word into several. */
    private static final int MAX_WORD_CHARS = 1 << 20;

    /** NLTK's English list, less the words with an apostrophe, which no token has. */
    private static final CharArraySet STOP_WORDS = StopFilter.makeStopSet("""
            a about above after again against ain all am an and any are aren as at be because been before being below
            between both but by can couldn d did didn do does doesn doing don down during each few for from further had
            hadn has hasn have haven having he her here hers herself him himself his how i if in into is isn it its itself
            just ll m ma me mightn more most mustn my myself needn no nor not now o of off on once only or other our ours
            ourselves out over own re s same shan she should shouldn so some such t than that the their theirs them
            themselves then there these they this those through to too under until up ve very was wasn we were weren what
            when where which while who whom why will with won wouldn y you your yours yourself yourselves""".split("\\s"));

    private Analysis() {}

    /** In order, with repeats. */
    static List<String> terms(String text) {
        List<String> terms = new ArrayList<>();
        try (TokenStream tokens = ENGLISH.tokenStream(TextIndex.FIELD, text)) {
            CharTermAttribute term = tokens.addAttribute(CharTermAttribute.class);
            tokens.reset();
            while (tokens.incrementToken()) {
                terms.add(term.toString());
            }
            tokens.end();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return terms;
    }

    @Override
    protected TokenStreamComponents createComponents(String field) {
        Tokenizer words = new CharTokenizer(TokenStream.DEFAULT_TOKEN_ATTRIBUTE_FACTORY, MAX_WORD_CHARS) {
            @Override
            protected boolean isTokenChar(int character) {
                return Character.isLetterOrDigit(character);
            }
        };
        TokenStream stems = new SnowballFilter(new LowerCaseFilter(new ShortTokens(words)), new EnglishStemmer());
        return new TokenStreamComponents(words, new ASCIIFoldingFilter(new StopFilter(stems, STOP_WORDS)));
    }

    private static final class ShortTokens extends FilteringTokenFilter {
        private final CharTermAttribute token = addAttribute(CharTermAttribute.class);

        ShortTokens(TokenStream input) {
            super(input);
        }

        @Override
        protected boolean accept() {
            return UnicodeUtil.calcUTF16toUTF8Length(token, 0, token.length()) <= MAX_TOKEN_BYTES;
        }
    }
}
