package omnigraph.graph.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.GatedLog;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.QueryRequest;
import omnigraph.graph.cache.DerivedCache;
import omnigraph.graph.state.Checkpoints;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.Coordinator;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.state.Head;
import omnigraph.graph.table.DataFiles;
import omnigraph.storage.lance.TableStore;
import omnigraph.storage.log.CommitLog;
import omnigraph.storage.store.ObjectStore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The queue on a real log whose publishes the test lets through one at a time. */
class CommitQueueTest {
    private static final int CAPACITY = 5;
    private static final QueryRequest RIVALS_WRITE = QueryRequest.of("query m() { insert N { k: \"rival\" } }");

    @TempDir
    Path root;

    private final AtomicInteger attempts = new AtomicInteger();
    private Graph rival;
    private GatedLog log;
    private Coordinator coordinator;
    private CommitQueue queue;

    @BeforeEach
    void open() {
        rival = Graph.create(root, "node N { k: String @key }", GraphOptions.defaults());
        log = new GatedLog(CommitLog.local(root));
        DataFiles files =
                new DataFiles(TableStore.local(root), ObjectStore.local(root), new DerivedCache(1 << 20), 1 << 20);
        coordinator = new Coordinator(log, new Checkpoints(ObjectStore.local(root), files), Thread::new);
        queue = new CommitQueue(
                coordinator,
                CAPACITY,
                Duration.ofMinutes(5),
                Thread.ofPlatform().factory(),
                Thread.ofPlatform().factory());
    }

    @AfterEach
    void close() {
        log.gate.release(1000);
        queue.close();
        log.close();
        rival.close();
    }

    @Test
    void writesThatArriveDuringAPublishShareTheNextEntry() {
        var first = startPublishing("a");
        var second = queue.submit(insert("b"));
        var refused = queue.submit(this::refuse);
        var third = queue.submit(insert("c"));
        log.gate.release();
        log.arrived.acquireUninterruptibly();

        assertThat(first.outcome()).isCompleted();
        assertThat(List.of(second, refused, third))
                .noneMatch(write -> write.outcome().isDone());
        log.gate.release();

        assertThat(third.await().parent()).isEqualTo(second.await().id());
        assertThat(codeOf(refused)).isEqualTo(ErrorCode.INVALID_INPUT);
        assertThat(coordinator.current().sequence()).isEqualTo(3);
        assertThat(rival.snapshot().commit()).isEqualTo(third.await());
    }

    @Test
    void aWriteRunsAgainAfterAnotherProcessCommits() {
        var write = startPublishing("a");
        Commit theirs = insertThroughRival();
        log.gate.release(2);

        assertThat(write.await().parent()).isEqualTo(theirs.id());
        assertThat(attempts).hasValue(2);
    }

    @Test
    void aRivalThatNeverPausesCannotStarveAWrite() {
        log.gate.release(1000);
        Write<Commit> slow = state -> {
            // The rival gets in first whenever it is able to.
            var theirs = rival.submit(WriteOptions.DEFAULT, RIVALS_WRITE).outcome();
            theirs.completeOnTimeout(null, attempts.get() == 0 ? 60_000 : 200, TimeUnit.MILLISECONDS)
                    .join();
            return insert("slow").attempt(state);
        };

        assertThat(queue.submit(slow).await().generation()).isEqualTo(3);
        assertThat(attempts).hasValue(2);
    }

    @Test
    void aSlotLostToUpkeepIsRetriedWithoutRunningAgain() {
        insertThroughRival();
        var write = startPublishing("a");
        rival.fold();
        log.gate.release(2);

        assertThat(write.await()).isEqualTo(rival.snapshot().commit());
        assertThat(attempts).hasValue(1);
        assertThat(rival.snapshot()
                        .query(QueryRequest.of("query q() { match { $n: N } return { $n.k } }"))
                        .toList())
                .hasSize(2);
    }

    @Test
    void anUnknownOutcomeIsNeverReportedAsSuccessOrAsARefusal() {
        var first = startPublishing("a");
        var write = queue.submit(insert("b"));
        var refused = queue.submit(this::refuse);
        log.gate.release();
        first.await();
        log.failSyncs = true;
        log.gate.release();

        assertThat(codeOf(write)).isEqualTo(ErrorCode.COMMIT_UNKNOWN);
        assertThat(codeOf(refused)).isEqualTo(ErrorCode.UNAVAILABLE);
    }

    @Test
    void aFullQueueRefusesAtOnce() {
        var accepted = startPublishing("a");
        for (int i = 0; i < CAPACITY; i++) {
            accepted = queue.submit(insert("k" + i));
        }

        assertThat(codeOf(queue.submit(insert("late")))).isEqualTo(ErrorCode.OVERLOADED);
        log.gate.release(2);
        assertThat(accepted.await().generation()).isEqualTo(2 + CAPACITY);
    }

    private Submission<Commit> startPublishing(String key) {
        var write = queue.submit(insert(key));
        log.arrived.acquireUninterruptibly();
        return write;
    }

    private Commit insertThroughRival() {
        return rival.mutate(WriteOptions.DEFAULT, RIVALS_WRITE).commit();
    }

    private Write<Commit> insert(String key) {
        return state -> {
            attempts.incrementAndGet();
            Head head = state.head(Commit.MAIN);
            Draft draft = new Draft(head, new WriteLimits(1 << 20, 1 << 20, Duration.ofMinutes(1)));
            draft.replace(head.catalog().node("N"), new Object[] {key, key});
            return draft.seal().commit(head, WriteOptions.DEFAULT, commit -> commit);
        };
    }

    private Write.Attempt<Commit> refuse(GraphState state) {
        throw GraphException.invalidInput("refused at " + state.sequence());
    }

    private static ErrorCode codeOf(Submission<?> outcome) {
        return catchThrowableOfType(GraphException.class, outcome::await).code();
    }
}
