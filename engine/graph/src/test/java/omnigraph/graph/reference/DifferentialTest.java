package omnigraph.graph.reference;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.load.LoadMode;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The engine agrees with the reference on random schemas, graphs and queries, wherever the rows are kept.
 *
 * <p>{@code -Dreference.seeds=500} runs more seeds, and {@code -Dreference.first=17 -Dreference.seeds=1} repeats one.
 */
class DifferentialTest {
    private static final int DEFAULT_SEEDS = 25;
    private static final int SEEDS_PER_LARGE_GRAPH = 10;
    private static final int READS_PER_ROUND = 30;
    private static final int READS_WITHOUT_CACHE = 6;
    private static final int MAX_STEP_CHARS_SHOWN = 20_000;

    private static long compared;
    private static long withRows;

    @TempDir
    Path root;

    /** All that was done to the graph, for the message of a failure. */
    private final List<String> history = new ArrayList<>();

    static LongStream seeds() {
        long first = Long.getLong("reference.first", 1);
        return LongStream.range(first, first + Long.getLong("reference.seeds", DEFAULT_SEEDS));
    }

    @AfterAll
    static void mostReadsWereWorthRunning() {
        System.out.printf("%d answers of the reference, %d with rows%n", compared, withRows);
        assertThat(withRows).as("reads that return rows").isGreaterThan(compared / 2);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void engineAgreesWithReference(long seed) {
        try {
            run(new Dice(seed), seed % SEEDS_PER_LARGE_GRAPH == 0);
        } catch (RuntimeException | AssertionError failure) {
            throw new AssertionError(
                    "seed %d: %s\n\nafter:\n%s".formatted(seed, failure.getMessage(), String.join("\n", history)),
                    failure);
        }
    }

    private void run(Dice dice, boolean large) {
        int size = large ? 3000 : dice.pick(List.of(5, 12, 12, 40));
        GraphOptions options =
                dice.chance(20) ? GraphOptions.defaults().withUpkeep(1024, 4096) : GraphOptions.defaults();
        String schema = RandomSchema.generate(dice);
        note(schema + "overlays of " + options.overlayBytes() + " bytes");
        try (Subject subject = new Subject(root, schema, options)) {
            RandomValues values = new RandomValues(dice, large ? 2000 : size / 2 + 2);
            RandomRecords records = new RandomRecords(dice, values, subject.data());
            RandomQueries queries = new RandomQueries(dice, values, subject.data());
            List<Request> reads = new ArrayList<>();
            subject.data().schema().tables().forEach(table -> reads.add(Request.everythingIn(table)));

            // The first round reads an overlay, later ones read changes on top of files. Old reads meet their old
            // plans.
            for (int round = 0; round < 3; round++) {
                String jsonl = records.generate(round == 0 ? size : size / 4 + 1);
                note(jsonl);
                subject.load(LoadMode.MERGE, jsonl);
                for (int i = 0; i < 2 * round; i++) {
                    Request mutation = queries.mutation();
                    note(mutation.toString());
                    subject.mutate(mutation);
                }
                Map<Request, Answer> answers = new LinkedHashMap<>();
                reads.forEach(read -> judge(read, subject.data()).ifPresent(answer -> answers.put(read, answer)));
                for (int wanted = reads.size() + (large ? READS_PER_ROUND / 3 : READS_PER_ROUND);
                        reads.size() < wanted; ) {
                    Request read = queries.read(large ? 2 : 3);
                    // Most random reads match nothing, and those tell the least.
                    judge(read, subject.data())
                            .filter(answer -> !answer.rows().isEmpty() || dice.chance(25))
                            .ifPresent(answer -> {
                                reads.add(read);
                                answers.put(read, answer);
                            });
                }
                compared += answers.size();
                withRows += answers.values().stream()
                        .filter(answer -> !answer.rows().isEmpty())
                        .count();
                answers.forEach(subject::assertAnswers);

                if (round < 2) {
                    note("fold");
                    subject.fold();
                    answers.forEach(subject::assertAnswers);
                } else {
                    note("reopen with a cache of one byte");
                    subject.reopen(options.withCacheBytes(1));
                    dice.some(answers.keySet(), READS_WITHOUT_CACHE, READS_WITHOUT_CACHE)
                            .forEach(read -> subject.assertAnswers(read, answers.get(read)));
                }
            }
        }
    }

    private static Optional<Answer> judge(Request read, Dataset data) {
        try {
            return Optional.of(read.answerFrom(data));
        } catch (NoVerdict _) {
            return Optional.empty();
        }
    }

    private void note(String step) {
        history.add(step.length() > MAX_STEP_CHARS_SHOWN ? step.substring(0, MAX_STEP_CHARS_SHOWN) + " ..." : step);
    }
}
