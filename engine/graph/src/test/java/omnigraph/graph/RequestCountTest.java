package omnigraph.graph;

import static omnigraph.graph.GraphFixture.request;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import omnigraph.graph.merge.MergeOptions;
import omnigraph.graph.write.WriteOptions;
import omnigraph.storage.cloud.FaultProxy.Fault;
import omnigraph.storage.cloud.Traffic;
import omnigraph.storage.cloud.Traffic.Operation;
import org.junit.jupiter.api.Test;

/** What each operation asks of an object store, where every request is a round trip and has a price. */
class RequestCountTest extends ReplicaFixture {
    private int written;

    @Test
    void aWarmWriteIsOneRequest() {
        Replica replica = replica();
        insert(replica, "warm");
        WriteOptions keyed = WriteOptions.DEFAULT.withIdempotencyKey("k");

        assertThat(operations(replica.requestsOf(() -> insert(replica, "a")))).containsExactly(Operation.CREATE);
        assertThat(operations(
                        replica.requestsOf(() -> replica.graph.mutate(keyed, request("insert Item { name: \"b\" }")))))
                .containsExactly(Operation.CREATE);
    }

    @Test
    void aWarmReadIsOneRequest() {
        Replica replica = replica();
        insert(replica, "a");
        replica.graph.fold();
        names(replica);

        assertThat(operations(replica.requestsOf(() -> names(replica)))).containsExactly(Operation.GET);
    }

    @Test
    void aReadAtAKnownCommitOrWithinTheStalenessIsNone() {
        Replica replica = replica(GraphOptions.defaults().withMaxStaleness(Duration.ofSeconds(10)));
        ReadTarget commit = ReadTarget.commit(insert(replica, "a").commit().id());

        assertThat(replica.requestsOf(() -> {
                    replica.graph.snapshot(commit);
                    replica.graph.snapshot();
                }))
                .isEmpty();
    }

    @Test
    void readsThatWaitShareOneProbeAndHoldNoThread() throws Exception {
        Replica writer = replica(), reader = replica();
        var probing = new CountDownLatch(1);
        var answer = new CompletableFuture<Boolean>();
        reader.proxy.inject(1, request -> request.target().contains("entries"), new Fault.After(() -> {
            probing.countDown();
            answer.join();
        }));
        try (var oneThread = Executors.newSingleThreadExecutor()) {
            var earlier = reader.graph.hosting().probe();
            probing.await();
            List<CompletableFuture<List<String>>> reads = IntStream.range(0, 500)
                    .mapToObj(_ -> CompletableFuture.supplyAsync(
                            () -> names(reader), reader.graph.hosting().onceFresh(oneThread)))
                    .toList();
            assertThat(oneThread.submit(() -> "free").get()).isEqualTo("free");

            List<Traffic.Request> requests = reader.requestsOf(() -> {
                answer.complete(true);
                earlier.join();
                reads.forEach(CompletableFuture::join);
            });

            // The probe that was under way began too early for them.
            assertThat(operations(requests)).containsExactly(Operation.GET, Operation.GET);
        }
        insert(writer, "a");
        assertThat(names(reader)).containsExactly("a");
    }

    @Test
    void openingAndMergingCostTheSameAfterTenTimesTheHistory() throws IOException {
        List<Integer> afterFew = costsAfter(20);
        List<Integer> afterMany = costsAfter(200);

        assertThat(afterMany).isEqualTo(afterFew).containsExactly(11, 6);
    }

    /** Of a cold open with four entries after the checkpoint, and of a merge of one row on that replica. */
    private List<Integer> costsAfter(int commits) throws IOException {
        Replica writer = replica();
        while (written < commits) {
            insert(writer, "i" + written++);
        }
        WriteOptions draft = WriteOptions.DEFAULT.withBranch("draft" + commits);
        writer.graph.fold();
        writer.graph.branches().create(WriteOptions.DEFAULT, draft.branch()).await();
        writer.graph.mutate(draft, request("insert Item { name: \"drafted%d\" }".formatted(commits)));
        insert(writer, "beside" + commits);
        closeReplicas();

        Replica cold = replica();
        List<Traffic.Request> merging = cold.requestsOf(
                () -> cold.graph.branches().merge(WriteOptions.DEFAULT, draft.branch(), MergeOptions.DEFAULT));
        return List.of(cold.opening.size(), merging.size());
    }

    private static List<Operation> operations(List<Traffic.Request> requests) {
        return requests.stream().map(Traffic.Request::operation).toList();
    }
}
