package omnigraph.graph;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.graph.write.MutationResult;
import omnigraph.graph.write.Submission;
import omnigraph.graph.write.WriteMode;
import omnigraph.graph.write.WriteOptions;
import omnigraph.storage.Storage;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What happens behind a write that is stuck in its publish. */
class WaitingWritesTest extends GraphFixture {
    private static final String NAMES = "match { $d: Doc } return { $d.name }";

    private GatedLog log;

    @AfterEach
    void unstick() {
        log.open();
        graph.close();
    }

    @ParameterizedTest
    @EnumSource
    void aCancelledWriteFreesItsPlaceAndWritesNothing(WriteMode mode) {
        var started = stick(GraphOptions.defaults().withWriteMode(mode).withWriteQueueCapacity(1));
        var waiting = submit("insert Doc { name: \"cancelled\", body: \"base64:aGk=\" }");
        refused(ErrorCode.OVERLOADED, "write_queue_capacity is 1", submit("insert Doc { name: \"late\" }")::await);

        assertThat(started.cancel()).isFalse();
        assertThat(waiting.cancel()).isTrue();
        refused(ErrorCode.CANCELLED, "before it started", waiting::await);
        var next = submit("insert Doc { name: \"next\" }");
        log.open();
        next.await();

        assertThat(rows(NAMES)).containsExactly("first", "next");
        graph.close();
        assertThat(filesIn("blobs")).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aWaitHasADeadlineAndReadsDoNotWait(WriteMode mode) {
        var started = stick(GraphOptions.defaults().withWriteMode(mode).withQueueTimeout(Duration.ofSeconds(1)));

        refused(ErrorCode.OVERLOADED, "waited 1000 ms", submit("insert Doc { name: \"late\" }")::await);
        assertThat(rows(NAMES)).isEmpty();
        log.open();
        started.await();
        assertThat(rows(NAMES)).containsExactly("first");
    }

    @Test
    void writesRunInTheOrderOfArrivalThoughSomeMustBeCompiledFirst() {
        stick(GraphOptions.defaults());
        List<Submission<MutationResult>> writes = IntStream.range(0, 40)
                .mapToObj(i -> submit("insert Doc { name: \"%s\" }".formatted(i % 2 == 0 ? "new" + i : "first")))
                .toList();
        log.open();

        assertThat(writes.stream().map(write -> write.await().commit().generation()))
                .isSorted()
                .hasSize(40);
    }

    @Test
    void closingFinishesTheWritesThatWait() {
        stick(GraphOptions.defaults());
        var waiting = submit("insert Doc { name: \"waiting\" }");
        log.open();
        graph.close();

        assertThat(waiting.outcome()).isCompleted();
        assertThat(submit("insert Doc { name: \"late\" }").outcome()).isCompletedExceptionally();
        assertThat(rows(open(GraphOptions.defaults()).snapshot(), NAMES)).containsExactly("first", "waiting");
    }

    @Test
    void onARemoteStoreAWarmWriteIsOnePublishAndANoOpIsNeverStale() {
        var first = stick(GraphOptions.defaults());
        log.remote = true;
        log.open();
        first.await();
        int reads = log.reads.get();
        mutate("insert Doc { name: \"second\" }");
        assertThat(log.reads).hasValue(reads);

        mutate(open(GraphOptions.defaults()), "insert Doc { name: \"theirs\" }");
        assertThat(mutate("delete Doc where name = \"theirs\"").affectedNodes()).isOne();
    }

    private Submission<MutationResult> stick(GraphOptions options) {
        create("node Doc { name: String @key  body: Blob? }");
        Storage storage = Storage.local(root);
        log = new GatedLog(storage.log());
        graph = Graph.open(storage.withLog(log), options);
        var first = submit("insert Doc { name: \"first\" }");
        log.arrived.acquireUninterruptibly();
        return first;
    }

    private Submission<MutationResult> submit(String statements) {
        return graph.submit(WriteOptions.DEFAULT, request(statements));
    }
}
