package omnigraph.graph.reference;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.lucene.analysis.WordlistLoader;
import org.apache.lucene.analysis.snowball.SnowballFilter;
import org.tartarus.snowball.ext.EnglishStemmer;

/** The terms of a text. It folds only accents, which is all that the tests' texts need. */
final class Words {
    private static final Set<String> STOP_WORDS = stopWords();
    private static final Map<String, List<String>> TERMS = new ConcurrentHashMap<>();

    private Words() {}

    static List<String> of(Object text) {
        return TERMS.computeIfAbsent(
                (String) text,
                whole -> Stream.of(whole.split("[^\\p{L}\\p{Nd}]+"))
                        .filter(word -> !word.isEmpty() && word.getBytes(UTF_8).length < 40)
                        .map(word -> stem(word.toLowerCase(Locale.ROOT)))
                        .filter(stem -> !STOP_WORDS.contains(stem))
                        .map(stem ->
                                Normalizer.normalize(stem, Normalizer.Form.NFD).replaceAll("\\p{M}", ""))
                        .toList());
    }

    static boolean match(Object text, Object query, long edits) {
        return text != null
                && of(text).stream()
                        .anyMatch(term -> of(query).stream().anyMatch(wanted -> isWithin(term, wanted, edits)));
    }

    private static boolean isWithin(String a, String b, long edits) {
        if (Math.abs(a.length() - b.length()) > edits) {
            return false;
        }
        if (a.isEmpty() || b.isEmpty()) {
            return true;
        }
        return a.charAt(0) == b.charAt(0)
                ? isWithin(a.substring(1), b.substring(1), edits)
                : isWithin(a.substring(1), b.substring(1), edits - 1)
                        || isWithin(a.substring(1), b, edits - 1)
                        || isWithin(a, b.substring(1), edits - 1);
    }

    private static String stem(String word) {
        EnglishStemmer stemmer = new EnglishStemmer();
        stemmer.setCurrent(word);
        stemmer.stem();
        return stemmer.getCurrent();
    }

    /** NLTK's list is Snowball's, cut at apostrophes, with a few words more and a few less. */
    private static Set<String> stopWords() {
        try (var list = SnowballFilter.class.getResourceAsStream("english_stop.txt")) {
            return Stream.concat(
                            WordlistLoader.getSnowballWordSet(list).stream()
                                    .flatMap(word -> Stream.of(new String((char[]) word).split("'"))),
                            Stream.of("will", "just", "now", "o", "y", "ain", "ma", "mightn", "needn"))
                    .filter(word -> !word.matches("would|could|ought|cannot|let"))
                    .collect(Collectors.toSet());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
