package omnigraph.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import omnigraph.cli.ClientHistory.Read;
import omnigraph.cli.ClientHistory.Write;
import org.junit.jupiter.api.Test;

/** That the checker of {@link ChaosTest} can fail, in each way. */
class ClientHistoryTest {
    private static final List<String> COMMITS = List.of("c1", "c2"), EFFECTS = List.of("one", "two");

    private final ClientHistory history = new ClientHistory();

    ClientHistoryTest() {
        history.writes.add(new Write("n", 10, 20, "c1", "one"));
        history.writes.add(new Write("n", 30, 60, "c2", "two"));
    }

    @Test
    void aReadDuringAWriteMaySeeItOrNot() {
        history.reads.addAll(List.of(new Read("n", 35, 40, 1), new Read("n", 45, 50, 2), new Read("other", 70, 80, 0)));
        assertThat(history.faults(COMMITS, EFFECTS)).isEmpty();
    }

    @Test
    void findsALostWrite() {
        assertThat(history.faults(List.of("c1"), List.of("one")))
                .containsExactly("lost: the commit c2", "lost: the effect two");
    }

    @Test
    void findsADoubledWrite() {
        assertThat(history.faults(List.of("c1", "c2", "c3"), List.of("one", "two", "two")))
                .containsExactly("doubled: the commit c3", "doubled: the effect two");
    }

    @Test
    void findsTwoWinnersOfOneCondition() {
        history.writes.add(new Write("n", 30, 70, "c3", "two"));
        assertThat(history.faults(List.of("c1", "c2", "c3"), EFFECTS)).containsExactly("lost: the effect two");
    }

    @Test
    void findsAReadThatMissesAnAcknowledgedWrite() {
        history.reads.add(new Read("n", 21, 25, 0));
        assertThat(history.faults(COMMITS, EFFECTS)).singleElement().asString().startsWith("stale");
    }

    @Test
    void findsAReadThatGoesBack() {
        history.reads.addAll(List.of(new Read("n", 35, 40, 2), new Read("n", 45, 50, 1)));
        assertThat(history.faults(COMMITS, EFFECTS)).singleElement().asString().contains("another read had seen 2");
    }

    @Test
    void findsAReadOfWhatNobodyHadWritten() {
        history.reads.add(new Read("n", 21, 25, 2));
        assertThat(history.faults(COMMITS, EFFECTS)).singleElement().asString().startsWith("invented");
    }
}
