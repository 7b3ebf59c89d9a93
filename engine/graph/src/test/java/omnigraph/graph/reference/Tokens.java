package omnigraph.graph.reference;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A cursor over the words of a schema or a query file. */
final class Tokens {
    private static final Pattern TOKEN = Pattern.compile("""
            //[^\\n]* | /\\*.*?\\*/
            | "(?:[^"\\\\]|\\\\.)*"
            | -?\\d+(?:\\.\\d+)?(?:e-?\\d+)?
            | [$@]?\\w+(?:-\\w+)*
            | -> | \\.\\. | [!<>]= | \\S
            """, Pattern.COMMENTS | Pattern.DOTALL);

    private final List<String> words;
    private int position;

    Tokens(String source) {
        words = TOKEN.matcher(source)
                .results()
                .map(MatchResult::group)
                .filter(word -> !word.startsWith("/"))
                .toList();
    }

    boolean atEnd() {
        return position == words.size();
    }

    String peek(int ahead) {
        return position + ahead < words.size() ? words.get(position + ahead) : "";
    }

    String next() {
        return words.get(position++);
    }

    /** Moves past these words if they all come next. */
    boolean accept(String... expected) {
        for (int i = 0; i < expected.length; i++) {
            if (!peek(i).equals(expected[i])) {
                return false;
            }
        }
        position += expected.length;
        return true;
    }

    void expect(String... expected) {
        if (!accept(expected)) {
            throw new IllegalArgumentException("expected %s before %s".formatted(List.of(expected), peek(0)));
        }
    }

    /** The elements up to and past {@code close}, with or without commas between them. */
    <T> List<T> until(String close, Supplier<T> element) {
        List<T> elements = new ArrayList<>();
        while (!accept(close)) {
            elements.add(element.get());
            accept(",");
        }
        return elements;
    }

    /** A string's content, or a bare word. */
    String text() {
        String word = next();
        return word.startsWith("\"") ? word.substring(1, word.length() - 1).translateEscapes() : word;
    }

    void skipAnnotations() {
        while (peek(0).startsWith("@")) {
            next();
            if (accept("(")) {
                until(")", this::next);
            }
        }
    }
}
