package omnigraph.graph.reference;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.ReadTarget;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.merge.MergeOptions;
import omnigraph.graph.write.WriteOptions;
import omnigraph.storage.store.ObjectStore;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Searches agree with the reference, to the last bit of each score, through overlays, folds, deletes, merges and every
 * state of the indexes. {@code -Dsearch.seeds=200} runs more seeds, from {@code -Dsearch.first}.
 */
@Timeout(120)
class SearchHistoryTest {
    private static final int SEEDS_PER_LARGE_GRAPH = 6;

    @TempDir
    Path root;

    private Subject subject;
    private RandomLibrary library;
    private int withRows;

    static LongStream seeds() {
        long first = Long.getLong("search.first", 1);
        return LongStream.range(first, first + Long.getLong("search.seeds", SEEDS_PER_LARGE_GRAPH));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void searchesAgreeWithTheReference(long seed) {
        boolean large = seed % SEEDS_PER_LARGE_GRAPH == 0;
        int size = large ? 4000 : 30 * (int) (seed % SEEDS_PER_LARGE_GRAPH);
        library = new RandomLibrary(new Dice(seed), size);
        GraphOptions options = GraphOptions.defaults();
        try (Subject opened = new Subject(root, RandomLibrary.SCHEMA, options)) {
            subject = opened;
            subject.load(LoadMode.MERGE, library.records(size * 3 / 4));
            change(0);
            Map<Request, Answer> first = search();
            String firstCommit = subject.graph().snapshot().commit().id();
            subject.fold();
            check(first);

            change(1);
            subject.load(LoadMode.MERGE, library.records(size / 10));
            Map<Request, Answer> overFiles = search();
            subject.fold();
            check(overFiles);
            change(0);
            search();

            mergeChangesOfBothSides();
            Map<Request, Answer> merged = search();
            assertThat(subject.graph().maintenance().buildIndexes(null, "main", Set.of()).indexes().stream()
                            .anyMatch(index -> index.storedFiles() > 0))
                    .as("has stored indexes")
                    .isEqualTo(large);
            subject.reopen(options);
            check(merged);
            subject.graph().maintenance().optimize(WriteOptions.DEFAULT);
            check(merged);
            ObjectStore store = ObjectStore.local(root);
            store.list("indexes/").forEach(store::delete);
            subject.reopen(options.withCacheBytes(large ? 1 << 20 : 1 << 16));
            check(merged);

            subject.readAt(ReadTarget.commit(firstCommit));
            check(first);
        }
        assertThat(withRows).as("searches that return rows").isGreaterThan(25);
    }

    private void mergeChangesOfBothSides() {
        subject.graph().branches().create(WriteOptions.DEFAULT, "side").await();
        subject.switchTo("side");
        change(1);
        Map<Request, Answer> onSide = search();
        if (library.dice().chance(50)) {
            subject.fold();
        }
        subject.switchTo("main");
        change(0);
        subject.readAt(ReadTarget.branch("side"));
        check(onSide);
        subject.switchTo("main");
        subject.graph().branches().merge(WriteOptions.DEFAULT, "side", MergeOptions.DEFAULT);
    }

    private void change(int parity) {
        for (int i = 0; i < 6; i++) {
            subject.mutateUncounted(library.change(parity));
        }
    }

    private Map<Request, Answer> search() {
        Map<Request, Answer> answers = new LinkedHashMap<>();
        while (answers.size() < 20) {
            Request request = library.search();
            answers.put(request, request.answerFrom(subject.data()));
        }
        withRows += (int) answers.values().stream()
                .filter(answer -> answer.rows().size() > 1)
                .count();
        check(answers);
        return answers;
    }

    private void check(Map<Request, Answer> answers) {
        answers.forEach(subject::assertAnswers);
    }
}
