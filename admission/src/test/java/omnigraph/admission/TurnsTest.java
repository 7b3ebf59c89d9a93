package omnigraph.admission;

import static omnigraph.admission.Turns.SLICE_NANOS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A loop whose clock moves only by its work, four steps to a slice. */
class TurnsTest {
    private final Queue<Runnable> scheduled = new ArrayDeque<>();
    private final List<String> done = new ArrayList<>();
    private long now;
    private final Turns turns = new Turns(scheduled::add, () -> now);

    @Test
    void anIdleLoopWorksAtOnceAndThenSleeps() {
        for (int i = 0; i < 3; i++) {
            arrive("ada", i);
            assertThat(done).containsExactly("ada" + i);
            assertThat(afterLook()).isEmpty();
            assertThat(scheduled).isEmpty();
            now += 100 * SLICE_NANOS;
        }
    }

    @Test
    void aBacklogIsServedInOrderASliceAtALook() {
        IntStream.range(0, 10).forEach(i -> arrive("ada", i));

        assertThat(done).containsExactly("ada0", "ada1", "ada2", "ada3");
        assertThat(afterLook()).containsExactly("ada4", "ada5", "ada6", "ada7");
        arrive("ada", 10);
        assertThat(afterLook()).containsExactly("ada8", "ada9", "ada10");
    }

    @Test
    void aQuietActorNeverWaitsForABacklog() {
        IntStream.range(0, 10_000).forEach(i -> arrive("flood", i));
        arrive(null, 0);
        assertThat(afterLook()).containsExactly("flood4", "null0", "flood5", "flood6");

        arrive(null, 1);
        assertThat(done).endsWith("null1");
    }

    @Test
    void aStepMayEndTheSliceOrAddAnother() {
        IntStream.range(0, 4).forEach(i -> arrive("ada", i));
        turns.take("ada", () -> {
            arrive("ada", 5);
            turns.endSlice();
        });
        arrive("ada", 4);

        assertThat(afterLook()).isEmpty();
        assertThat(afterLook()).containsExactly("ada4", "ada5");
    }

    private void arrive(String actor, int number) {
        turns.take(actor, () -> {
            done.add(actor + number);
            now += SLICE_NANOS / 4;
        });
    }

    private List<String> afterLook() {
        done.clear();
        scheduled.remove().run();
        return List.copyOf(done);
    }
}
