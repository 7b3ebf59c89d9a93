package omnigraph.compiler.error;

import java.util.Comparator;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the name that a misspelling probably meant. */
public final class Suggestions {
    private Suggestions() {}

    /** "did you mean `x`?", if some known name is close. Case and a leading {@code @} cost nothing. */
    public static @Nullable String didYouMean(String written, Stream<String> known) {
        String wanted = fold(written);
        int tolerance = Math.min(3, (wanted.length() + 2) / 3);
        return known.filter(name -> !name.equals(written) && Math.abs(name.length() - written.length()) <= tolerance)
                .map(name -> new Candidate(name, EditDistance.between(wanted, fold(name))))
                .filter(candidate -> candidate.edits() <= tolerance && candidate.edits() < wanted.length())
                .min(Comparator.comparingInt(Candidate::edits).thenComparing(Candidate::name))
                .map(candidate -> "did you mean `" + candidate.name() + "`?")
                .orElse(null);
    }

    private record Candidate(String name, int edits) {}

    /** Only the start of a very long name is compared, because the comparison is quadratic. */
    private static String fold(String name) {
        return name.substring(name.startsWith("@") ? 1 : 0, Math.min(name.length(), 64))
                .toLowerCase(Locale.ROOT);
    }
}
