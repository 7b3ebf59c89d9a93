package omnigraph.graph.reference;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Seeded choices. */
final class Dice {
    private final Random random;

    Dice(long seed) {
        random = Random.from(new SplittableRandom(seed));
    }

    boolean chance(int percent) {
        return random.nextInt(100) < percent;
    }

    /** Both ends are included. */
    int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    long bits() {
        return random.nextLong();
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    String oneOf(String... choices) {
        return pick(List.of(choices));
    }

    <T> List<T> shuffled(Collection<T> elements) {
        List<T> copy = new ArrayList<>(elements);
        Collections.shuffle(copy, random);
        return copy;
    }

    /** Different elements, and fewer than {@code least} only if there are no more. */
    <T> List<T> some(Collection<T> elements, int least, int most) {
        return shuffled(elements).stream().limit(between(least, most)).toList();
    }

    <T> List<T> repeat(int least, int most, Supplier<T> element) {
        return Stream.generate(element).limit(between(least, most)).toList();
    }
}
