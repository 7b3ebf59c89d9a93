package omnigraph.graph.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import omnigraph.graph.disk.Disk;
import omnigraph.graph.disk.Synced;
import omnigraph.graph.write.WriteMode;
import omnigraph.graph.write.WriteOptions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code -Dsimulation.seeds=N} runs N seeds, from {@code -Dsimulation.seed} on. */
class SimulationTest {
    private static final int SEEDS = 6;

    /** A missing sync nearly always shows in the first. */
    private static final int MAX_SEEDS_TO_NOTICE = 30;

    @TempDir
    Path folder;

    static LongStream seeds() {
        long first = Long.getLong("simulation.seed", 1);
        return LongStream.range(first, first + Integer.getInteger("simulation.seeds", SEEDS));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void noFaultLosesRepeatsOrTearsACommit(long seed) {
        List<String> trace = new Simulation(new Disk(folder), seed).run();

        assertThat(trace).anyMatch(line -> line.contains("-> commit"));
        if (Boolean.getBoolean("simulation.trace")) {
            trace.forEach(System.out::println);
        }
    }

    /** Writing a data file syncs the folders above it, and an empty table has none. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void versionsOfEmptyTablesSurviveAPowerLoss(int seed) {
        Disk disk = new Disk(folder);
        Ledger ledger = new Ledger();
        try (Instance writer = new Instance(disk, WriteMode.QUEUED, ledger.transcript).create()) {
            assertThat(writer.graph()
                            .maintenance()
                            .optimize(WriteOptions.DEFAULT)
                            .commit())
                    .isNotNull();
            disk.cutPower();
        }
        disk.restorePower(new Random(seed * 0x9E3779B97F4A7C15L));

        try (Instance reader = new Instance(disk, WriteMode.QUEUED, ledger.transcript).open()) {
            reader.openTablesWithLance();
        }
    }

    enum Sync {
        LOG_SEGMENT(path("__manifest/.*\\.log")),
        NEW_LOG_SEGMENT(magic("OGLS").and(path("\\.staging/.*"))),
        LOG_FOLDER(path("__manifest")),
        DATA_FILE(path(".*\\.lance")),
        DATA_FOLDER(path("tables/\\d+/data")),
        DELETION_FILE(magic(":0").or(magic(";0"))),
        DELETION_FOLDER(path(".*/_deletions")),
        LANCE_MANIFEST(path(".*\\.manifest")),
        LANCE_MANIFEST_FOLDER(path(".*/_versions")),
        BLOB_OBJECT(magic("OGBL")),
        BLOB_FOLDER(path("blobs")),
        CHECKPOINT_PAGES(magic("OGP")),
        CHECKPOINT_PAGE_FOLDER(path("checkpoints/pages")),
        CHECKPOINT_ROOT(magic("OGCP")),
        TABLE_FOLDER(path("tables/\\d+")),
        GRAPH_FOLDER(synced -> synced.path().endsWith(".omni")),
        FOLDER_ABOVE_THE_GRAPH(synced -> synced.path().equals("graphs"));

        @SuppressWarnings("ImmutableEnumChecker") // The predicates have no state.
        private final Predicate<Synced> matches;

        Sync(Predicate<Synced> matches) {
            this.matches = matches;
        }

        private static Predicate<Synced> path(String pattern) {
            return synced -> synced.path().matches(".*\\.omni/" + pattern);
        }

        private static Predicate<Synced> magic(String start) {
            return synced -> synced.magic().startsWith(start);
        }
    }

    @ParameterizedTest
    @EnumSource
    void itNoticesASyncThatIsLeftOut(Sync ignored) {
        Throwable failure = LongStream.rangeClosed(1, MAX_SEEDS_TO_NOTICE)
                .mapToObj(seed -> catchThrowable(
                        new Simulation(new Disk(folder.resolve("run" + seed), ignored.matches), seed)::run))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);

        assertThat(failure).isInstanceOf(AssertionError.class).hasMessageContaining("audit after the power loss");
    }
}
