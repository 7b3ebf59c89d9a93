package omnigraph.graph;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.type.BlobValue;
import omnigraph.graph.blob.BlobCondition;
import omnigraph.graph.blob.BlobSelector;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.maintain.DatasetInfo;
import omnigraph.graph.maintain.OptimizeRequest;
import omnigraph.graph.maintain.OptimizeResult;
import omnigraph.graph.maintain.OptimizeResult.Outcome;
import omnigraph.graph.schema.DataLoss;
import omnigraph.graph.write.WriteOptions;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.lance.Dataset;
import org.lance.ReadOptions;

class OptimizeTest extends GraphFixture {
    private static final String SCHEMA = """
            node Doc { name: String @key  pages: I32?  secret: String?  body: Blob? }
            edge Cites: Doc -> Doc
            """;
    private static final String DOCS = "match { $d: Doc } return { $d.name, $d.pages }";

    @BeforeEach
    void seed() {
        create(SCHEMA);
        load(LoadMode.APPEND, """
                {'type':'Doc','data':{'name':'a','pages':1,'secret':'s','body':'base64:a2VwdA=='}}
                {'type':'Doc','data':{'name':'b','pages':2}}
                {'type':'Doc','data':{'name':'c','pages':3,'body':'base64:'}}
                {'type':'Doc','data':{'name':'d','pages':4,'body':'base64:ZGVhZA=='}}
                """);
        graph.fold();
    }

    @Test
    void plainLanceThenFindsTheSameRowsUnderTheCurrentSchema() throws Exception {
        mutate(
                "delete Doc where name = \"d\" update Doc set { pages: 9 } where name = \"b\" insert Doc { name: \"e\", pages: 5 }");
        optimize();
        applySchema(SCHEMA.replace("pages: I32?", "sheets: I32? @rename_from(\"pages\")  added: Bool?"));

        assertThat(outcomes(optimize())).containsExactly(Outcome.OPTIMIZED, Outcome.UNCHANGED);
        List<DatasetInfo> datasets = graph.snapshot().datasets();
        assertThat(inLance(datasets.getFirst(), "name", "sheets", "added"))
                .containsExactlyInAnyOrder("a 1 null", "b 9 null", "c 3 null", "e 5 null");
        assertThat(inLance(datasets.getLast(), "__id")).isEmpty();
        assertThat(datasets).extracting(DatasetInfo::overlayChanges).containsOnly(0L);
        assertThat(optimize().commit()).isNull();
    }

    @Test
    void droppedColumnsAndDeadBlobsLeaveTheFilesAndNoAnswerChanges() throws IOException {
        graph.putBlob(
                WriteOptions.DEFAULT,
                cell("b"),
                new ByteArrayInputStream("own".getBytes(UTF_8)),
                "text/plain",
                BlobCondition.ALWAYS);
        mutate("delete Doc where name = \"d\"");
        applySchema(SCHEMA.replace("secret: String?", ""));
        Snapshot before = graph.snapshot();

        optimize();
        reopen(GraphOptions.defaults());
        Snapshot after = graph.snapshot();

        assertThat(export(after))
                .isEqualTo(
                        export(graph.snapshot(ReadTarget.commit(before.commit().id()))));
        assertThat(after.openBlob(cell("a")).orElseThrow().etag())
                .isEqualTo(before.openBlob(cell("a")).orElseThrow().etag());
        assertThat(Files.readString(root.resolve("blobs").resolve(objectOf(after, "a")), ISO_8859_1))
                .endsWith("kept")
                .doesNotContain("dead");
        assertThat(objectOf(after, "b")).isEqualTo(objectOf(before, "b"));
        var version = after.head().state(after.catalog().node("Doc")).base();
        assertThat(version.fragments()).singleElement().satisfies(fragment -> {
            assertThat(fragment.file().rows()).isEqualTo(3);
            assertThat(fragment.file().columns()).hasSize(4);
        });
    }

    @Test
    void writesThatLandMeanwhileAreKeptAndALargeOneDefersItsTable() {
        Graph follower = open(GraphOptions.defaults());
        mutate("delete Doc where name = \"d\"");
        OptimizeResult raced = optimizeWhile(() -> {
            mutate("update Doc set { pages: 7 } where name = \"a\" delete Doc where name = \"b\"");
            graph.fold();
        });
        assertThat(outcomes(raced)).containsOnly(Outcome.OPTIMIZED);
        assertThat(rows(DOCS)).containsExactly("a 7", "c 3").isEqualTo(rows(follower.snapshot(), DOCS));
        assertThat(follower.snapshot().datasets().getFirst().version())
                .isEqualTo(graph.snapshot().datasets().getFirst().version());

        OptimizeResult overtaken = optimizeWhile(() -> load(LoadMode.OVERWRITE, "{'type':'Doc','data':{'name':'z'}}"));
        assertThat(outcomes(overtaken)).containsExactly(Outcome.DEFERRED, Outcome.UNCHANGED);
        reopen(GraphOptions.defaults());
        assertThat(rows(DOCS)).containsExactly("z");
    }

    @Test
    void itCanBeCancelledAndNamesOnlyTablesThatExist() {
        refused(
                ErrorCode.CANCELLED,
                "cancelled",
                () -> graph.maintenance().optimize(WriteOptions.DEFAULT, new OptimizeRequest(List.of()), () -> true));
        refused(
                ErrorCode.INVALID_INPUT,
                "node:Dog",
                () -> graph.maintenance()
                        .optimize(WriteOptions.DEFAULT, new OptimizeRequest(List.of("node:Dog")), () -> false));
    }

    private OptimizeResult optimize() {
        return graph.maintenance().optimize(WriteOptions.DEFAULT);
    }

    private OptimizeResult optimizeWhile(Runnable rival) {
        AtomicBoolean ran = new AtomicBoolean();
        return graph.maintenance().optimize(WriteOptions.DEFAULT, new OptimizeRequest(List.of()), () -> {
            if (!ran.getAndSet(true)) {
                rival.run();
            }
            return false;
        });
    }

    private void applySchema(String source) {
        graph.applySchema(WriteOptions.DEFAULT, source, DataLoss.ALLOWED);
    }

    private List<String> inLance(DatasetInfo info, String... columns) throws Exception {
        List<String> rows = new ArrayList<>();
        var options = new ReadOptions.Builder().setVersion(info.version()).build();
        try (var allocator = new RootAllocator();
                Dataset dataset =
                        Dataset.open(allocator, root.resolve(info.path()).toString(), options);
                var scanner = dataset.newScan();
                ArrowReader batches = scanner.scanBatches()) {
            while (batches.loadNextBatch()) {
                var batch = batches.getVectorSchemaRoot();
                for (int row = 0; row < batch.getRowCount(); row++) {
                    List<String> values = new ArrayList<>();
                    for (String column : columns) {
                        values.add(String.valueOf(batch.getVector(column).getObject(row)));
                    }
                    rows.add(String.join(" ", values));
                }
            }
        }
        return rows;
    }

    private static List<Outcome> outcomes(OptimizeResult result) {
        return result.datasets().stream().map(OptimizeResult.Dataset::outcome).toList();
    }

    private static String export(Snapshot snapshot) throws IOException {
        var out = new ByteArrayOutputStream();
        snapshot.export(List.of(), out);
        return out.toString(UTF_8);
    }

    private static String objectOf(Snapshot snapshot, String name) {
        return ((BlobValue.Managed) snapshot.blob(cell(name), Blocking.ALLOWED).value()).object();
    }

    private static BlobSelector cell(String name) {
        return BlobSelector.node("Doc", name, "body");
    }
}
