package omnigraph.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.InputStream;
import java.util.List;
import java.util.stream.IntStream;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.ErrorDetail;
import omnigraph.graph.blob.BlobCondition;
import omnigraph.graph.blob.BlobSelector;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.schema.DataLoss;
import omnigraph.graph.write.WriteMode;
import omnigraph.graph.write.WriteOptions;
import omnigraph.policy.Policy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What refuses every kind of write, before it has staged anything: the policy, the expected head and the fence. */
class WriteTermsTest extends GraphFixture {
    private static final String SCHEMA = "node Doc { name: String @key  body: Blob? }";
    private static final BlobSelector BODY = BlobSelector.node("Doc", "d", "body");
    private static final QueryRequest INSERT = request("insert Doc { name: \"e\", body: \"base64:aGk=\" }");
    private static final GraphOptions SINGLE = GraphOptions.defaults().withWriteMode(WriteMode.SINGLE);
    private static final InputStream NEVER_READ = new InputStream() {
        @Override
        public int read() {
            throw new AssertionError("the input of a refused write was read");
        }

        @Override
        public int read(byte[] target, int from, int length) {
            return read();
        }
    };

    @ParameterizedTest
    @EnumSource
    void thePolicyJudgesEveryWrite(WriteMode mode) {
        Policy policy = Policy.parse("""
                version: 1
                groups: {writers: [bot], admins: [ops]}
                rules:
                  - {id: write, allow: {actors: {group: writers}, actions: [change], branch_scope: any}}
                  - {id: migrate, allow: {actors: {group: admins}, actions: [schema_apply], target_branch_scope: any}}
                """, "policy");
        create(SCHEMA, GraphOptions.defaults().withWriteMode(mode).withGate(policy.gate("docs")));
        WriteOptions bot = WriteOptions.DEFAULT.withActor("bot");
        graph.mutate(bot, request("insert Doc { name: \"d\" }"));

        everyWriteIsRefused(graph, WriteOptions.DEFAULT, ErrorCode.FORBIDDEN);
        everyWriteIsRefused(graph, WriteOptions.DEFAULT.withActor("guest"), ErrorCode.FORBIDDEN);
        refused(
                ErrorCode.FORBIDDEN,
                "schema_apply on the branch 'main'",
                () -> graph.applySchema(bot, SCHEMA + "\n", DataLoss.REFUSED));
        assertThat(graph.applySchema(bot.withActor("ops"), SCHEMA + "\n", DataLoss.REFUSED)
                        .commit())
                .isNotNull();
    }

    @ParameterizedTest
    @EnumSource
    void aWriteRunsOnlyAtTheHeadThatItExpects(WriteMode mode) {
        create(SCHEMA, GraphOptions.defaults().withWriteMode(mode));
        String old = graph.snapshot().commit().id();
        String head = mutate("insert Doc { name: \"d\" }").commit().id();
        WriteOptions stale = WriteOptions.DEFAULT.withExpectedHead(old);

        everyWriteIsRefused(graph, stale, ErrorCode.HEAD_MOVED);
        assertThat(refused(ErrorCode.HEAD_MOVED, head, () -> graph.mutate(stale, INSERT))
                        .detail())
                .isEqualTo(new ErrorDetail.HeadPrecondition(old, head));
        assertThat(graph.mutate(stale.withExpectedHead(head), INSERT).commit().parent())
                .isEqualTo(head);
    }

    @Test
    void ofManyWritesThatExpectOneHeadOneLands() {
        create(SCHEMA);
        List<Graph> handles = List.of(graph, open(GraphOptions.defaults().withWriteMode(WriteMode.OPTIMISTIC)));
        WriteOptions options =
                WriteOptions.DEFAULT.withExpectedHead(graph.snapshot().commit().id());

        var writes = IntStream.range(0, 40)
                .mapToObj(i -> handles.get(i % 2).submit(options, INSERT).outcome())
                .toList();

        assertThat(writes.stream()
                        .filter(write ->
                                write.handle((result, _) -> result != null).join()))
                .hasSize(1);
        assertThat(graph.snapshot().commit().generation()).isEqualTo(2);
    }

    @ParameterizedTest
    @EnumSource
    void aSingleWriterFencesOutRivalsOfEveryModeUntilItCloses(WriteMode rivalsMode) {
        create(SCHEMA, SINGLE);
        WriteOptions keyed = WriteOptions.DEFAULT.withIdempotencyKey("k");
        var first = graph.mutate(keyed, request("insert Doc { name: \"d\" }"));
        Graph rival = open(GraphOptions.defaults().withWriteMode(rivalsMode));

        everyWriteIsRefused(rival, WriteOptions.DEFAULT, ErrorCode.WRITER_BUSY);
        assertThat(rival.snapshot().commit()).isEqualTo(first.commit());
        assertThat(rival.mutate(keyed, request("insert Doc { name: \"d\" }"))).isEqualTo(first);
        graph.close();
        assertThat(rival.mutate(WriteOptions.DEFAULT, INSERT).commit()).isNotNull();
    }

    @Test
    void aStandbyTakesTheFenceOver() {
        create(SCHEMA, SINGLE);
        Graph standby = open(SINGLE);
        graph.close();
        standby.mutate(WriteOptions.DEFAULT, INSERT);
        graph = open(GraphOptions.defaults());

        refused(ErrorCode.WRITER_BUSY, "write mode single", () -> graph.mutate(WriteOptions.DEFAULT, INSERT));
    }

    @Test
    void optionsOutOfRangeAreRefused() {
        assertThatThrownBy(() -> SINGLE.withWriteQueueCapacity(0)).hasMessageContaining("from 1 to 65536");
        assertThatThrownBy(() -> SINGLE.withWriteQueueCapacity(65_537)).hasMessageContaining("write_queue_capacity");
        assertThatThrownBy(() -> SINGLE.withMaxRebaseAttempts(33)).hasMessageContaining("from 0 to 32");
    }

    private void everyWriteIsRefused(Graph handle, WriteOptions options, ErrorCode code) {
        refused(code, "", () -> handle.mutate(options, INSERT));
        refused(code, "", () -> handle.submit(options, List.of(INSERT, INSERT)).await());
        refused(code, "", () -> handle.validate(options, List.of(INSERT)));
        refused(code, "", () -> handle.begin(options).stage(INSERT).commit());
        refused(code, "", () -> handle.load(options, LoadMode.MERGE, NEVER_READ));
        refused(code, "", () -> handle.putBlob(options, BODY, NEVER_READ, null, BlobCondition.ALWAYS));
        refused(code, "", () -> handle.clearBlob(options, BODY, BlobCondition.ALWAYS));
        refused(code, "", () -> handle.applySchema(options, SCHEMA + "\n", DataLoss.REFUSED));
        assertThat(filesIn("blobs")).isEmpty();
    }
}
