package omnigraph.graph.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Random;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.Jvm;
import omnigraph.graph.PinnedVersions;
import omnigraph.graph.simulation.Workload.Kind;
import omnigraph.graph.write.WriteMode;
import omnigraph.graph.write.WriteOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A real process on the real disk makes one large load after another, and gets SIGKILL. */
@Timeout(120)
class HardKillTest {
    private static final int ACKNOWLEDGED = 3;
    private static final GraphOptions SINGLE = Instance.options(WriteMode.SINGLE);

    @Test
    void theGraphReopensWithEveryAcknowledgedLoadAndNoLockToClear(@TempDir Path root) throws IOException {
        Graph.create(root, Model.schema(0), SINGLE).close();
        try (Jvm loader = Jvm.start(Loader.class, root)) {
            loader.await("loaded " + ACKNOWLEDGED);
        }

        try (Graph graph = Graph.open(root, SINGLE)) {
            long loads = graph.snapshot().commit().generation() - 1;
            assertThat(loads).isGreaterThanOrEqualTo(ACKNOWLEDGED);
            Model expected = Model.EMPTY;
            for (int number = 1; number <= loads; number++) {
                expected = load(number).effect().apply(expected);
            }
            assertThat(Model.of(graph.snapshot())).isEqualTo(expected);
            assertThat(PinnedVersions.of(graph.snapshot())).isNotEmpty();
            assertThat(load((int) loads + 1).call().apply(graph, WriteOptions.DEFAULT))
                    .isNotNull();
        }
    }

    private static Action load(int number) {
        return Workload.make(Kind.LARGE_LOAD, new Random(number * 7919L), number, null);
    }

    static final class Loader {
        private static final int MAX_LOADS = 200;

        private Loader() {}

        public static void main(String[] arguments) {
            try (Graph graph = Graph.open(Path.of(arguments[0]), SINGLE)) {
                for (int number = 1; number <= MAX_LOADS; number++) {
                    var _ = load(number).call().apply(graph, WriteOptions.DEFAULT);
                    IO.println("loaded " + number);
                }
            }
        }
    }
}
