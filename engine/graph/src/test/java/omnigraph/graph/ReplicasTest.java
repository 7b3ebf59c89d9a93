package omnigraph.graph;

import static omnigraph.graph.GraphFixture.mutate;
import static omnigraph.graph.GraphFixture.request;
import static omnigraph.storage.Faults.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.graph.reclaim.CleanupOptions;
import omnigraph.graph.schema.DataLoss;
import omnigraph.graph.write.WriteMode;
import omnigraph.graph.write.WriteOptions;
import omnigraph.storage.Rivals;
import omnigraph.storage.cloud.FaultProxy.Fault;
import omnigraph.storage.log.CommitLog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReplicasTest extends ReplicaFixture {
    private static final CleanupOptions AT_ONCE =
            CleanupOptions.keeping(1).withGrace(Duration.ZERO).confirmed();

    @Test
    void aReadSeesWhatAnotherReplicaHasAcknowledged() {
        Replica writer = replica(), reader = replica();
        for (int i = 1; i <= 5; i++) {
            String commit = insert(writer, "i" + i).commit().id();

            assertThat(i % 2 == 0 ? names(reader) : names(reader.graph.snapshot(ReadTarget.commit(commit))))
                    .hasSize(i);
        }
    }

    @Test
    void aWriteFollowsWhatAnotherReplicaHasAcknowledged() {
        Replica one = replica(), other = replica();

        one.graph.applySchema(WriteOptions.DEFAULT, SCHEMA + " node Tag { name: String @key }", DataLoss.REFUSED);
        mutate(other.graph, "insert Tag { name: \"t\" }");
        insert(one, "a");

        assertThat(mutate(other.graph, "delete Item where name = \"a\"").commit())
                .isNotNull();
        assertThat(names(one)).isEmpty();
    }

    @Test
    void aStaleReplicaStillFindsNewCommitsAndBranchesByName() {
        Replica writer = replica();
        Replica stale = replica(GraphOptions.defaults().withMaxStaleness(Duration.ofSeconds(10)));
        String commit = insert(writer, "a").commit().id();

        assertThat(names(stale.graph.snapshot(ReadTarget.commit(commit)))).containsExactly("a");
        writer.graph.branches().create(WriteOptions.DEFAULT, "draft").await();
        assertThat(names(stale.graph.snapshot(ReadTarget.branch("draft")))).containsExactly("a");
    }

    @Test
    void aStaleReplicaThatKnowsACommitAsUnpublishedMayLackItsPublishing() {
        Replica writer = replica();
        QueryRequest aside = QueryRequest.of("query m() as commit { insert Item { name: \"a\" } }");
        String commit =
                writer.graph.mutate(WriteOptions.DEFAULT, aside).commit().id();
        Replica stale = replica(GraphOptions.defaults().withMaxStaleness(Duration.ofSeconds(10)));
        writer.graph.commits().publish(WriteOptions.DEFAULT, commit);

        assertThat(stale.graph.hosting().mayLack(commit)).isTrue();
        stale.graph.hosting().probe().join();
        assertThat(stale.graph.hosting().mayLack(commit)).isFalse();
    }

    @Test
    void aStaleReplicaCatchesUpWithinItsBound() throws Exception {
        Duration bound = Duration.ofMillis(200);
        Replica writer = replica(), stale = replica(GraphOptions.defaults().withMaxStaleness(bound));
        insert(writer, "a");

        Thread.sleep(bound);

        assertThat(names(stale)).containsExactly("a");
    }

    @Test
    void withoutTheStoreAReadFailsRatherThanBeStale() {
        Replica writer = replica(), cutOff = replica();
        cutOff.proxy.cut();
        insert(writer, "a");

        assertFails(ErrorCode.UNAVAILABLE, () -> names(cutOff));
        assertFails(ErrorCode.UNAVAILABLE, () -> insert(cutOff, "b"));

        cutOff.proxy.restore();
        insert(cutOff, "c");
        assertThat(names(cutOff)).containsExactly("a", "c");
    }

    @ParameterizedTest
    @EnumSource(names = {"QUEUED", "OPTIMISTIC"})
    void aDistantReplicaCommitsBesideOnesThatNeverPause(WriteMode mode) throws Exception {
        GraphOptions options = GraphOptions.defaults().withWriteMode(mode).withMaxRebaseAttempts(32);
        List<Replica> replicas = List.of(replica(options), replica(), replica());
        replicas.getFirst().proxy.delay(Duration.ofMillis(10));
        var distantIsDone = new AtomicBoolean();
        var written = new AtomicInteger();

        Rivals.race(5, racer -> {
            try {
                for (int i = 0; racer == 0 ? i < 5 : !distantIsDone.get(); i++) {
                    insert(replicas.get((racer + 1) / 2), racer + "-" + i);
                    written.incrementAndGet();
                }
            } finally {
                distantIsDone.set(true);
            }
            return racer;
        });

        assertThat(names(replicas.getLast())).hasSize(written.get()).contains("0-4");
    }

    @Test
    void aCleanupFinishesBesideAWriterThatNeverPauses() throws Exception {
        Replica cleaner = replica(), writer = replica();
        var cleaned = CompletableFuture.runAsync(
                () -> cleaner.graph.maintenance().cleanup(AT_ONCE), Thread::startVirtualThread);
        int written = 0;
        while (!cleaned.isDone()) {
            insert(writer, "i" + written++);
        }
        cleaned.get();

        assertThat(names(replica())).hasSize(written);
    }

    @Test
    void aReplicaThatSleptThroughACleanupCommitsIntoNoFreedSlot() {
        Replica active = replica(), sleeper = replica();
        insert(sleeper, "before");
        insert(active, "a");
        insert(active, "b");
        active.graph.maintenance().cleanup(AT_ONCE);

        insert(sleeper, "after");

        assertThat(names(replica())).containsExactly("a", "after", "b", "before");
    }

    @Test
    void aReplicaThatSleptThroughACleanupWritesToABranchThatItHadNotRead() {
        Replica active = replica();
        WriteOptions draft = WriteOptions.DEFAULT.withBranch("draft");
        active.graph.branches().create(WriteOptions.DEFAULT, "draft").await();
        String manyBlocks = IntStream.range(0, 200)
                .mapToObj(i -> "insert Item { name: \"%d%s\" }".formatted(i, "x".repeat(3000)))
                .collect(Collectors.joining(" "));
        active.graph.mutate(draft, request(manyBlocks));
        active.graph.maintenance().cleanup(AT_ONCE);
        Replica sleeper = replica();
        active.graph.maintenance().cleanup(AT_ONCE);

        sleeper.graph.mutate(draft, request("insert Item { name: \"after\" }"));

        assertThat(names(active.graph.snapshot(ReadTarget.branch("draft")))).hasSize(201);
    }

    @Test
    void aHandleOnAReplacedGraphNeitherSweepsNorCheckpointsItsSuccessor() {
        Replica cleaner = replica(), folder = replica();
        for (int i = 0; i < 3; i++) {
            insert(folder, "old" + i);
        }
        CommitLog.end(root.objects());
        root.objects().sweep(root.objects().inventory(""));
        try (Graph successor = Graph.create(root, SCHEMA, GraphOptions.defaults())) {
            mutate(successor, "insert Item { name: \"new\" }");
            successor.fold();
        }

        assertFails(ErrorCode.NOT_FOUND, () -> cleaner.graph.maintenance().cleanup(AT_ONCE));
        assertFails(ErrorCode.NOT_FOUND, folder.graph::fold);

        assertThat(names(replica())).containsExactly("new");
    }

    @Test
    void aReplacedReleaseNeitherRecallsAReceiptNorCleansUp() {
        Replica deployer = replica();
        deployer.graph.releases().activate(null, null, "first", SCHEMA, DataLoss.REFUSED);
        Graph lagging = replica().graph.under(GraphOptions.defaults().withRelease("first"));
        WriteOptions keyed = WriteOptions.DEFAULT.withIdempotencyKey("k");
        QueryRequest write = request("insert Item { name: \"once\" }");
        lagging.mutate(keyed, write);

        deployer.graph.releases().activate(null, "first", "second", SCHEMA, DataLoss.REFUSED);

        assertFails(ErrorCode.REDEPLOYED, () -> lagging.mutate(keyed, write));
        assertFails(ErrorCode.REDEPLOYED, () -> lagging.maintenance().cleanup(AT_ONCE));
    }

    @Test
    void aWriteWhoseOutcomeIsUnknownIsSettledByItsKeyElsewhere() {
        Replica first = replica(), second = replica();
        insert(first, "warm");
        WriteOptions keyed = WriteOptions.DEFAULT.withIdempotencyKey("k");
        QueryRequest write = request("insert Item { name: \"once\" }");
        first.proxy.always(request -> request.target().contains("entries"), new Fault.Reply(500, "", true));

        assertFails(ErrorCode.COMMIT_UNKNOWN, () -> first.graph.mutate(keyed, write));

        assertThat(second.graph.mutate(keyed, write).commit())
                .isEqualTo(second.graph.commits().history("main").findFirst().orElseThrow());
        assertThat(second.graph.commits().history("main")).hasSize(3);
    }

    @Test
    void theSingleWriterKeepsOtherReplicasOut() {
        Replica rival = replica();
        Replica single = replica(GraphOptions.defaults().withWriteMode(WriteMode.SINGLE));

        assertFails(ErrorCode.WRITER_BUSY, () -> insert(rival, "a"));
        insert(single, "b");
        single.graph.close();
        insert(rival, "c");

        assertThat(names(rival)).containsExactly("b", "c");
    }

    @Test
    void upkeepFallsToOneReplicaAndToAnotherOnlyWhenItIsDueTwiceOver() throws Exception {
        GraphOptions options = GraphOptions.defaults().withUpkeep(64 << 10, 256 << 10);
        Replica stuck = replica(options), other = replica(options);
        var released = new CompletableFuture<Boolean>();
        stuck.proxy.always(
                request -> request.target().matches(".*/(tables|checkpoints)/.*"), new Fault.After(released::join));
        try {
            Graph seen = other.graph;
            for (int i = 0; seen.snapshot().head().overlayBytes() <= options.overlayBytes() || i < 16; i++) {
                insert(
                        stuck,
                        i + "x".repeat(seen.state().head("main").overlayBytes() <= options.overlayBytes() ? 4000 : 0));
            }

            assertThat(other.requestsOf(() -> IntStream.range(0, 5).forEach(i -> insert(other, "small" + i))))
                    .allMatch(request -> request.key().contains("__manifest")
                            || request.key().endsWith(".probe"));

            for (int i = 0;
                    seen.state().checkpoint().sequence() == 0
                            || seen.state().head("main").overlayBytes() > options.overlayBytes();
                    i++) {
                insert(other, i + "y".repeat(4000));
            }
        } finally {
            released.complete(true);
        }
    }
}
