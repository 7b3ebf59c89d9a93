package omnigraph.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.maintain.DatasetInfo;
import omnigraph.graph.write.WriteOptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** How much unfolded work a handle leaves, and whose it is. */
class BacklogTest extends GraphFixture {
    private static final GraphOptions ROOMY = GraphOptions.defaults().withUpkeep(64 << 10, 64 << 10);

    @BeforeEach
    void writeWithoutUpkeep() {
        create("node Note { text: String @key }");
        insert("main", 40);
    }

    @Test
    void aWriterLeavesLittleToReplayAndAReaderWritesNothing() {
        reopen(ROOMY);
        long entries = graph.state().sequence();
        reopen(ROOMY);
        assertThat(graph.state().sequence()).isEqualTo(entries);

        insert("main", 1);
        reopen(ROOMY);

        assertThat(notes("main").overlayChanges()).isZero();
        assertThat(graph.state().bytesSinceCheckpoint()).isLessThan(1024);
    }

    @Test
    void aBranchFoldsForItsOwnRowsAndNotForThoseOfMain() {
        graph.branches().create(WriteOptions.DEFAULT, "light").await();
        graph.branches().create(WriteOptions.DEFAULT, "heavy").await();
        reopen(GraphOptions.defaults().withUpkeep(8192, 1 << 20));

        insert("light", 1);
        insert("heavy", 20);
        reopen(GraphOptions.defaults());

        assertThat(notes("light").version()).isEqualTo(notes("main").version());
        assertThat(notes("heavy").version()).isNotEqualTo(notes("main").version());
    }

    @Test
    void aHandleWhoseFolderWasReplacedWritesNothingThere() throws IOException {
        reopen(ROOMY);
        insert("main", 1);
        MoreFiles.deleteDirectoryContents(root, RecursiveDeleteOption.ALLOW_INSECURE);
        assertThatThrownBy(() -> insert("main", 1)).isInstanceOf(GraphException.class);
        Graph.create(root, "node Other { name: String @key }", ROOMY).close();

        assertThatThrownBy(() -> insert("main", 1)).hasMessageContaining("replaced while the graph was open");
        reopen(ROOMY);

        assertThat(graph.snapshot().commit().parent()).isNull();
        assertThat(filesIn("checkpoints")).isEmpty();
        assertThat(filesIn("tables")).isEmpty();
    }

    private void insert(String branch, int commits) {
        for (int i = 0; i < commits; i++) {
            String text = graph.state().sequence() + "x".repeat(200);
            graph.mutate(WriteOptions.of(branch, null), request("insert Note { text: \"" + text + "\" }"));
        }
    }

    private DatasetInfo notes(String branch) {
        return graph.snapshot(ReadTarget.branch(branch)).datasets().getFirst();
    }
}
