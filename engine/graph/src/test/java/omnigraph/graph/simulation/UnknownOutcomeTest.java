package omnigraph.graph.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import omnigraph.graph.Graph;
import omnigraph.graph.QueryRequest;
import omnigraph.graph.blob.BlobCondition;
import omnigraph.graph.disk.Disk;
import omnigraph.graph.disk.Fault;
import omnigraph.graph.disk.Fault.Effect;
import omnigraph.graph.state.Commit;
import omnigraph.graph.write.WriteMode;
import omnigraph.graph.write.WriteOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A process dies while it syncs a group in which one write depends on another. A second process cannot see that group,
 * and so has every reason to refuse the dependent write's repeat. But the group will land.
 */
class UnknownOutcomeTest {
    private static final WriteOptions KEYED = WriteOptions.DEFAULT.withIdempotencyKey("once");
    private static final QueryRequest LINK = mutation("insert Link { from: \"a\", to: \"a\", label: 1 }");

    @TempDir
    Path folder;

    @Test
    void aRepeatedMutationGetsItsReceipt() {
        assertRepeatSucceeds(graph -> graph.mutate(KEYED, LINK).commit());
    }

    @Test
    void aRepeatThatIsCheckedAheadIsLetThrough() {
        assertRepeatSucceeds(graph -> {
            graph.hosting().checkWritable(KEYED, Model.fileOf("a"), null, BlobCondition.ALWAYS);
            return graph.mutate(KEYED, LINK).commit();
        });
    }

    private void assertRepeatSucceeds(Function<Graph, Commit> repeat) {
        Disk disk = new Disk(folder);
        try (Instance dying = new Instance(disk, WriteMode.QUEUED, new Transcript()).create();
                Instance other = new Instance(disk, WriteMode.QUEUED, new Transcript()).open()) {
            QueryRequest item = mutation("insert Item { name: \"a\", serial: \"a\", value: 1 }");
            // Compiles both, so that they are ready when the queue moves on.
            dying.graph().validate(WriteOptions.DEFAULT, List.of(item, LINK));
            var stalled = dying.mount.arm(Fault.atLogSync(Effect.NONE, true));
            var first = dying.graph().submit(WriteOptions.DEFAULT, mutation("insert Lot { name: \"x\", value: 1 }"));
            stalled.join();
            var _ = dying.graph().submit(WriteOptions.DEFAULT, item);
            var dependent = dying.graph().submit(KEYED, LINK);
            var _ = dying.mount.arm(Fault.atLogSync(Effect.CRASH, false));
            first.await();
            assertThatThrownBy(dependent::await).hasMessageContaining("may or may not");
            assertThat(Model.of(other.graph().snapshot()).items()).isEmpty();

            Commit receipt = repeat.apply(other.graph());

            assertThat(other.graph().snapshot().commit()).isEqualTo(receipt);
            assertThat(Model.of(other.graph().snapshot()).links()).hasSize(1);
        }
    }

    private static QueryRequest mutation(String statement) {
        return QueryRequest.of("query m() { " + statement + " }");
    }
}
