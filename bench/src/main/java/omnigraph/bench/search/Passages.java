package omnigraph.bench.search;

import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Made-up texts of 10 to 60 words, the same in every process. The words follow Zipf's law without its head, as a
 * language does without its stop words: the commonest is in about one text in seven.
 */
record Passages(int documents) {
    private static final int VOCABULARY = 200_000;
    private static final int STOP_WORDS = 25;
    private static final int COMMON_WORDS = 20;
    private static final String CONSONANTS = "bdfgklmnprstvz";
    private static final String VOWELS = "aeiou";

    record Passage(int bucket, String text) {}

    String name() {
        return "passages-" + documents;
    }

    Passage passage(int number) {
        var random = new SplittableRandom(number);
        return new Passage(random.nextInt(1000), text(random, random.nextInt(10, 61), VOCABULARY));
    }

    /** Of one to five words, drawn as those of the texts are, or of three that are all common. */
    List<String> queries(int count, boolean common) {
        var random = new SplittableRandom(-1);
        return IntStream.range(0, count)
                .mapToObj(_ -> common ? text(random, 3, COMMON_WORDS) : text(random, random.nextInt(1, 6), VOCABULARY))
                .toList();
    }

    private static String text(RandomGenerator random, int words, int vocabulary) {
        return random.doubles(words)
                .mapToObj(share -> word((int) (STOP_WORDS * Math.pow(1 + (double) vocabulary / STOP_WORDS, share))))
                .collect(Collectors.joining(" "));
    }

    private static String word(int rank) {
        var word = new StringBuilder();
        for (int left = rank; left > 0; left /= CONSONANTS.length() * VOWELS.length()) {
            word.append(CONSONANTS.charAt(left % CONSONANTS.length()))
                    .append(VOWELS.charAt(left / CONSONANTS.length() % VOWELS.length()));
        }
        return word.append('k').toString();
    }
}
