package omnigraph.graph;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static omnigraph.compiler.error.ErrorCode.CONSTRAINT_VIOLATED;
import static omnigraph.compiler.error.ErrorCode.EMBEDDING_FAILED;
import static omnigraph.compiler.error.ErrorCode.INVALID_INPUT;
import static omnigraph.graph.embed.TestProvider.reply;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import omnigraph.graph.embed.Embedder;
import omnigraph.graph.embed.TestProvider;
import omnigraph.graph.external.AllowedBases;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.load.LoadResult;
import omnigraph.graph.write.WriteMode;
import omnigraph.graph.write.WriteOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EmbedOnLoadTest extends EmbedFixture {

    @ParameterizedTest
    @CsvSource({"APPEND, QUEUED", "MERGE, SINGLE", "UPSERT, OPTIMISTIC", "OVERWRITE, QUEUED"})
    void aLargeLoadFillsWhatItsRecordsLack(LoadMode mode, WriteMode writeMode) {
        create(SCHEMA, embedding().withWriteMode(writeMode).withUpkeep(1024, 4096));
        String records = IntStream.range(0, 6000)
                .mapToObj(i -> switch (i % 4) {
                    case 0 -> "{'type':'Chunk','data':{'key':'k%d','text':'t%d'}}".formatted(i, i);
                    case 1 ->
                        "{'type':'Doc','data':{'key':'k%d','text':'t%d','meaning':%s}}"
                                .formatted(i, i, vectorOf("t" + i));
                    case 2 ->
                        "{'type':'Doc','data':{'key':'k%d','text':%s,'meaning':null}}"
                                .formatted(i, i % 8 == 2 ? "null" : "'t" + i + "'");
                    default -> "{'type':'Plain','data':{'key':'k%d'}}".formatted(i);
                })
                .collect(joining("\n"));
        assertThat(load(mode, records).skippedEmbeddings()).isFalse();
        assertAllFollowTheirText("Chunk", 1500);
        assertAllFollowTheirText("Doc", 3000);
        assertThat(provider.texts()).hasSize(2250).doesNotHaveDuplicates();
        assertThat(provider.calls).hasSizeLessThan(30);
        assertThat(provider.mostAtOnce.get()).isLessThanOrEqualTo(Embedder.PARALLEL_BATCHES);
    }

    @Test
    void anUpsertKeepsAVectorOnlyWithItsText() {
        create(SCHEMA, embedding());
        load(LoadMode.APPEND, records("Doc", 400, "'text':'old'"));
        provider.calls.clear();
        String[] changes = {"'rank':1", "'text':'new'", "'text':null", "'text':''", "'text':'newer'"};
        load(
                LoadMode.UPSERT,
                IntStream.range(0, 400)
                        .mapToObj(
                                i -> "{'type':'Doc','data':{'key':'k%d',%s}}".formatted(i, changes[i % changes.length]))
                        .collect(joining("\n")));
        assertAllFollowTheirText("Doc", 400);
        assertThat(provider.texts()).hasSize(160);
    }

    @Test
    void csvIsFilledToo(@TempDir Path sources) throws IOException {
        create(
                SCHEMA,
                embedding()
                        .withAllowedBases(
                                AllowedBases.of(List.of(sources.toUri().toString()))));
        Path csv = Files.write(
                sources.resolve("chunks.csv"),
                Stream.concat(Stream.of("key,text"), IntStream.range(0, 250).mapToObj(i -> "k%d,t%d".formatted(i, i)))
                        .toList());
        graph.mutate(
                WriteOptions.DEFAULT,
                QueryRequest.of("load csv \"%s\" into node:Chunk mode append header".formatted(csv.toUri())));
        assertAllFollowTheirText("Chunk", 250);
        assertThat(provider.calls).hasSize(3);
    }

    @Test
    void faultsNameTheirLines() {
        create(SCHEMA, embedding());
        String good = records("Chunk", 250, "'text':'t'") + "\n";
        refused(
                CONSTRAINT_VIOLATED,
                "line 251: Chunk.meaning is required",
                () -> load(LoadMode.APPEND, good + "{'type':'Chunk','data':{'key':'x'}}"));
        refused(
                INVALID_INPUT,
                "line 251: Chunk \"k120\" is also on line 121",
                () -> load(LoadMode.APPEND, good + "{'type':'Chunk','data':{'key':'k120','text':'t'}}"));
        refused(
                INVALID_INPUT,
                "line 251: Foreign.meaning holds vectors of the model",
                () -> load(LoadMode.APPEND, good + "{'type':'Foreign','data':{'key':'x'}}"));
    }

    @Test
    void aFailureLeavesNothingAndARepeatCallsNobody() throws IOException {
        create(SCHEMA, embedding().withUpkeep(1024, 4096));
        byte[] records = records("Chunk", 1000, "'text':'t'").replace('\'', '"').getBytes(UTF_8);
        IntStream.range(0, 8).forEach(_ -> provider.answerNext(TestProvider::asDocumented));
        provider.answerNext(reply(400, ""));
        assertThat(refused(EMBEDDING_FAILED, "answered 400", () -> loadWithKey(records)))
                .hasMessageMatching("lines \\d+01 to \\d+00: .*");
        try (Stream<Path> files = Files.walk(root)) {
            assertThat(files).noneMatch(file -> file.toString().endsWith(".lance"));
        }
        LoadResult first = loadWithKey(records);
        try (var unused = new TestProvider()) {
            reopen(GraphOptions.defaults().withEmbedder(unused.embedder()));
            assertThat(loadWithKey(records)).isEqualTo(first);
            assertThat(unused.calls).isEmpty();
        }
    }

    @Test
    void withoutAProviderTheResultSaysSo() {
        create(SCHEMA);
        assertThat(load(LoadMode.APPEND, records("Doc", 1, "'text':'t'")).skippedEmbeddings())
                .isTrue();
        refused(
                CONSTRAINT_VIOLATED,
                "line 1: Chunk.meaning is required",
                () -> load(LoadMode.APPEND, records("Chunk", 1, "'text':'t'")));
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 3000})
    void withoutAProviderAnUpsertKeepsAVectorOnlyWithItsText(int count) {
        create(SCHEMA, GraphOptions.defaults().withUpkeep(1024, 4096));
        String old = "'text':'old','meaning':" + vectorOf("old");
        load(LoadMode.APPEND, records("Doc", count, old) + "\n" + records("Chunk", count, old));
        for (String type : List.of("Doc", "Chunk")) {
            load(LoadMode.UPSERT, records(type, count, "'text':'old'"));
            assertAllFollowTheirText(type, count);
        }
        load(LoadMode.UPSERT, records("Doc", count, "'rank':1"));
        assertAllFollowTheirText("Doc", count);

        load(LoadMode.UPSERT, records("Doc", count - 1, "'text':'new'"));
        assertThat(List.of(stored("Doc", "k0"), stored("Doc", "k" + (count - 1))))
                .containsExactly("null", vectorOf("old"));
        load(LoadMode.UPSERT, records("Doc", count, "'text':null"));
        assertAllFollowTheirText("Doc", count);
        refused(
                CONSTRAINT_VIOLATED,
                "line 1: Chunk.meaning is required; it is filled only if",
                () -> load(LoadMode.UPSERT, records("Chunk", 1, "'text':'new'")));
    }

    private LoadResult loadWithKey(byte[] records) {
        return graph.load(
                new WriteOptions("main", null, "key-1", null), LoadMode.APPEND, new ByteArrayInputStream(records));
    }

    private static String records(String type, int count, String data) {
        return IntStream.range(0, count)
                .mapToObj(i -> "{'type':'%s','data':{'key':'k%d',%s}}".formatted(type, i, data))
                .collect(joining("\n"));
    }
}
