package omnigraph.graph;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import omnigraph.graph.load.LoadMode;
import org.junit.jupiter.api.Test;

/** The search reads eight bytes at a time from a column whose texts lie end to end, so a match must not span two. */
class ContainsTest extends GraphFixture {
    private static final List<String> LETTERS = List.of("a", "b", "c", "é");

    private final Random random = new Random(1);

    @Test
    void agreesWithTheJdkAtEveryLengthAndOffset() {
        create("node T { text: String @key }");
        List<String> texts =
                Stream.generate(() -> word(40)).distinct().limit(300).toList();
        load(
                LoadMode.APPEND,
                texts.stream()
                        .map("{'type':'T','data':{'text':'%s'}}"::formatted)
                        .collect(joining()));
        graph.fold();

        for (int round = 0; round < 200; round++) {
            String text = texts.get(random.nextInt(texts.size()));
            String part = round % 2 == 0 ? word(5) : text.substring(random.nextInt(text.length() + 1));
            assertThat(rows("match { $t: T  $t.text contains \"%s\" } return { $t.text }".formatted(part)))
                    .containsExactlyInAnyOrderElementsOf(
                            texts.stream().filter(each -> each.contains(part)).toList());
        }
    }

    private String word(int longest) {
        return random.ints(random.nextInt(longest + 1), 0, LETTERS.size())
                .mapToObj(LETTERS::get)
                .collect(joining());
    }
}
