package omnigraph.graph.history;

import static omnigraph.compiler.error.ErrorCode.CONSTRAINT_VIOLATED;
import static omnigraph.compiler.error.ErrorCode.HEAD_MOVED;
import static omnigraph.compiler.error.ErrorCode.REBASE_EXHAUSTED;
import static omnigraph.compiler.error.ErrorCode.WRITER_BUSY;
import static omnigraph.compiler.error.ErrorCode.WRITE_CONFLICT;
import static omnigraph.graph.write.WriteMode.OPTIMISTIC;
import static omnigraph.graph.write.WriteMode.QUEUED;
import static omnigraph.graph.write.WriteMode.SINGLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.ObjectInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.LongStream;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.graph.Graph;
import omnigraph.graph.Jvm;
import omnigraph.graph.history.Client.Plan;
import omnigraph.graph.write.WriteMode;
import omnigraph.graph.write.WriteOptions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code -Dhistory.seeds=N} runs more histories. A seed fixes each client's choices, but not their interleaving. */
@Timeout(120)
class HistoryTest {
    private static final Set<ErrorCode> LOST_RACES = Set.of(WRITE_CONFLICT, REBASE_EXHAUSTED);

    /** Nearly always the first shows it. */
    private static final int MAX_SEEDS_FOR_SKEW = 20;

    @TempDir
    Path folder;

    private final List<Graph> opened = new ArrayList<>();

    static LongStream seeds() {
        return LongStream.rangeClosed(1, Integer.getInteger("history.seeds", 1));
    }

    @AfterEach
    void close() {
        opened.forEach(Graph::close);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void queuedIsStrictlySerializable(long seed) {
        List<Graph> handles = create(folder, QUEUED, QUEUED, QUEUED);

        List<Call> calls = Client.run(handles, new Plan(seed, 3, true));

        check(handles.getFirst(), calls, Set.of());
        assertThat(calls).extracting(Call::refusal).contains(WRITE_CONFLICT, HEAD_MOVED, CONSTRAINT_VIOLATED);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void soIsSingleWhileARivalReads(long seed) {
        List<Graph> handles = create(folder, SINGLE, QUEUED);

        List<Call> calls = Client.run(handles, new Plan(seed, 6, true));

        check(handles.getLast(), calls, Set.of(WRITER_BUSY));
        assertThat(calls).extracting(Call::refusal).contains(WRITE_CONFLICT, WRITER_BUSY);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void optimisticLosesNoUpdateEvenBesideQueued(long seed) {
        List<Graph> handles = create(folder, OPTIMISTIC, OPTIMISTIC, QUEUED);

        List<Call> calls = Client.run(handles, new Plan(seed, 3, false));

        check(handles.getFirst(), calls, LOST_RACES);
    }

    @Test
    void optimisticShowsWriteSkewButKeepsTheConstraints() {
        Throwable rejection = LongStream.rangeClosed(1, MAX_SEEDS_FOR_SKEW)
                .mapToObj(seed -> {
                    List<Graph> handles = create(folder.resolve("run" + seed), OPTIMISTIC, OPTIMISTIC);
                    List<Call> calls = Client.run(handles, new Plan(seed, 4, true));
                    Checker checker = new Checker(handles.getFirst());
                    checker.checkConstraints();
                    return catchThrowable(() -> checker.checkSerializable(calls, LOST_RACES));
                })
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);

        assertThat(rejection).hasMessageContaining("step=Swap").hasMessageContaining("committed on a stale read");
    }

    @Test
    void theCheckerRejectsAReadThatMissesAnEarlierCommit() {
        Graph graph = create(folder, QUEUED).getFirst();
        Office atFirst = Office.of(graph.snapshot());
        List<Call> calls = new ArrayList<>(Client.run(List.of(graph), new Plan(1, 1, true)));
        calls.add(new Call(new Step.Read(atFirst), System.nanoTime(), System.nanoTime(), null, null));

        assertThatThrownBy(() -> check(graph, calls, Set.of())).hasMessageContaining("no state");
    }

    @ParameterizedTest
    @EnumSource(names = {"QUEUED", "OPTIMISTIC"})
    void theSameHoldsBetweenProcesses(WriteMode mode) throws Exception {
        Path root = folder.resolve("graph");
        Graph graph = create(root, QUEUED).getFirst();
        List<Call> calls = new ArrayList<>();
        try (Jvm one = Jvm.start(Client.class, root, mode, 1, folder.resolve("1"));
                Jvm two = Jvm.start(Client.class, root, mode, 2, folder.resolve("2"))) {
            List<Jvm> both = List.of(one, two);
            both.forEach(process -> process.await("ready"));
            both.forEach(Jvm::sendLine);
            both.forEach(Jvm::awaitSuccess);
        }
        for (String file : List.of("1", "2")) {
            try (var in = new ObjectInputStream(Files.newInputStream(folder.resolve(file)))) {
                calls.addAll(List.of((Call[]) in.readObject()));
            }
        }

        check(graph, calls, mode == OPTIMISTIC ? LOST_RACES : Set.of());
    }

    private static void check(Graph graph, List<Call> calls, Set<ErrorCode> excused) {
        Checker checker = new Checker(graph);
        checker.checkConstraints();
        checker.checkSerializable(calls, excused);
        assertThat(calls).anyMatch(call -> call.commit() != null);
    }

    /** One handle for each mode. */
    private List<Graph> create(Path root, WriteMode... modes) {
        try (Graph graph = Graph.create(root, Office.SCHEMA, Client.options(QUEUED))) {
            graph.mutate(WriteOptions.DEFAULT, Office.HIRE);
        }
        int first = opened.size();
        for (WriteMode mode : modes) {
            opened.add(Graph.open(root, Client.options(mode)));
        }
        return List.copyOf(opened.subList(first, opened.size()));
    }
}
