package omnigraph.graph.reference;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.load.LoadMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A graph that is loaded from an export holds what the reference says the first one held, and exports the same bytes. */
class RoundTripTest {
    @TempDir
    Path folder;

    static LongStream seeds() {
        return LongStream.rangeClosed(1, Long.getLong("reference.seeds", 12));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void randomGraphs(long seed) throws IOException {
        Dice dice = new Dice(seed);
        String schema = RandomSchema.generate(dice);
        try (Subject subject = new Subject(folder.resolve("first"), schema, GraphOptions.defaults())) {
            RandomValues values = new RandomValues(dice, 40);
            RandomRecords records = new RandomRecords(dice, values, subject.data());
            RandomQueries queries = new RandomQueries(dice, values, subject.data());
            // Files of shrinking size, an overlay on top, and dead rows in both.
            for (int size : new int[] {80, 16, 6}) {
                subject.fold();
                subject.load(LoadMode.MERGE, records.generate(size));
                subject.mutate(queries.mutation());
                subject.mutate(queries.mutation());
            }
            assertReloads(subject, schema);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"industry-intel", "second-brain"})
    void cookbooks(String name) throws IOException {
        Path cookbook = Path.of(System.getProperty("project.root"), "../shared/data/cookbooks", name);
        assumeTrue(Files.isDirectory(cookbook), "the cookbook is not at " + cookbook);
        String schema = Files.readString(cookbook.resolve("schema.pg"));
        try (Subject subject = new Subject(folder.resolve("first"), schema, GraphOptions.defaults())) {
            subject.load(LoadMode.APPEND, Files.readString(cookbook.resolve("seed.jsonl")));
            assertReloads(subject, schema);
        }
    }

    private void assertReloads(Subject subject, String schema) throws IOException {
        String exported = subject.export();
        try (Subject copy = new Subject(folder.resolve("copy"), schema, GraphOptions.defaults())) {
            copy.restore(exported);
            assertThat(copy.export()).isNotEmpty().isEqualTo(exported);
            for (Schema.Table table : subject.data().schema().tables()) {
                Request everything = Request.everythingIn(table);
                copy.assertAnswers(everything, everything.answerFrom(subject.data()));
                assertThat(ids(subject.export(table.name())))
                        .hasSameSizeAs(subject.data().all(table.name()))
                        .isSortedAccordingTo(Arrays::compareUnsigned);
            }
        }
        subject.fold();
        assertThat(subject.export()).isEqualTo(exported);
    }

    private static List<byte[]> ids(String records) {
        return records.lines()
                .map(line -> Json.tree(line).get("id").asText().getBytes(UTF_8))
                .toList();
    }
}
