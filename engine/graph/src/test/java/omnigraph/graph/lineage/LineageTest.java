package omnigraph.graph.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random histories agree with a model at every retained commit. {@code -Dlineage.seeds} and {@code -Dlineage.first} choose the seeds. */
class LineageTest {
    private static final int OPERATIONS = 200;

    @Test
    void everyRetainedCommitDiffAndFeedAgreesWithTheModel(@TempDir Path folder) throws IOException {
        Set<String> seen = new TreeSet<>();
        long first = Long.getLong("lineage.first", 0);
        for (long seed = first; seed < first + Long.getLong("lineage.seeds", 6); seed++) {
            RandomHistory history = new RandomHistory(folder.resolve("seed-" + seed), seed, seen::add);
            try (history) {
                history.run(OPERATIONS);
            } catch (AssertionError | RuntimeException failure) {
                List<String> last = history.steps.subList(Math.max(0, history.steps.size() - 25), history.steps.size());
                throw new AssertionError("seed %d failed after:%n%s".formatted(seed, String.join("\n", last)), failure);
            }
        }
        assertThat(seen)
                .contains(
                        "merge",
                        "merge MERGE_CONFLICT",
                        "merge SCHEMA_CONFLICT",
                        "criss-cross",
                        "revert",
                        "commit removed",
                        "feed reclaimed");
    }
}
