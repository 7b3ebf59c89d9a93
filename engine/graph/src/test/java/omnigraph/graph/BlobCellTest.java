package omnigraph.graph;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.ErrorDetail;
import omnigraph.compiler.type.BlobValue;
import omnigraph.graph.blob.BlobCell;
import omnigraph.graph.blob.BlobCondition;
import omnigraph.graph.blob.BlobContent;
import omnigraph.graph.blob.BlobReceipt;
import omnigraph.graph.blob.BlobSelector;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.reclaim.Lease;
import omnigraph.graph.write.WriteOptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BlobCellTest extends GraphFixture {

    @BeforeEach
    void seed() {
        create("node Doc { name: String @key  pages: I32?  body: Blob? }");
        load(LoadMode.APPEND, """
                {'type':'Doc','data':{'name':'a','body':'base64:b25l'}}
                {'type':'Doc','data':{'name':'b'}}
                {'type':'Doc','data':{'name':'c','body':'base64:'}}
                {'data':{'name':'d','body':'base64:b25l'},'type':'Doc'}
                """);
    }

    @Test
    void bytesNullAndEmptySurviveUpdatesFoldsAndCompaction() {
        List<BlobCell> before = cells();

        for (int pages = 0; pages < 3; pages++) {
            mutate("update Doc set { pages: %d } where name != \"c\"".formatted(pages));
            graph.fold();
        }
        reopen(GraphOptions.defaults());

        assertThat(cells()).isEqualTo(before);
        assertThat(cells().stream().map(this::text)).containsExactly("one", null, "", "one");
        assertThat(cell("a").etag()).isNotEqualTo(cell("d").etag());
    }

    @Test
    void aLoadedBlobOfManyChunksComesBackByteForByte() {
        byte[] bytes = new byte[100_001];
        new Random(1).nextBytes(bytes);
        String escaped = Base64.getEncoder().encodeToString(bytes).replace("/", "\\/");

        load(LoadMode.MERGE, "{'type':'Doc','data':{'body':'base64:" + escaped + "','name':'b'}}");

        assertThat(bytes(cell("b"))).isEqualTo(bytes);
    }

    @Test
    void aMutationStoresItsBlobParameters() {
        String set = "query m($body: Blob) { update Doc set { body: $body } where name = \"b\" }";

        graph.mutate(WriteOptions.DEFAULT, QueryRequest.of(set, Map.of("body", "base64:dHdv")));

        assertThat(text(cell("b"))).isEqualTo("two");
        refused(
                ErrorCode.INVALID_INPUT,
                "no external",
                () -> graph.mutate(WriteOptions.DEFAULT, QueryRequest.of(set, Map.of("body", "file:///etc/hostname"))));
    }

    @Test
    void aMutationThatMakesNoCommitLeavesNoObject() {
        String[] objects = root.resolve("blobs").toFile().list();

        mutate("update Doc set { body: \"base64:dHdv\" } where name = \"nobody\"");
        refused(
                ErrorCode.LIMIT_EXCEEDED,
                "write_max_bytes",
                () -> graph.mutate(
                        WriteOptions.DEFAULT,
                        QueryRequest.of(
                                "set write_max_bytes = 1; query m() { insert Doc { name: \"e\", body: \"base64:dHdv\" } }")));

        assertThat(root.resolve("blobs").toFile().list()).containsExactlyInAnyOrder(objects);
    }

    @Test
    void aConditionIsCheckedWithTheCommit() {
        String etag = cell("a").etag();
        var empty = (BlobValue.Managed) cell("c").value();
        BlobCondition unchanged = BlobCondition.matching(List.of(etag));

        BlobReceipt receipt = set("a", empty, unchanged);

        assertThat(receipt.etag()).isEqualTo(cell("a").etag()).isNotEqualTo(etag);
        var failure = refused(ErrorCode.BLOB_PRECONDITION_FAILED, "If-Match", () -> set("a", null, unchanged));
        assertThat(failure.detail()).isEqualTo(new ErrorDetail.BlobPrecondition(receipt.etag()));
    }

    @Test
    void clearingANullCellMakesNoCommitAndNoWriteCreatesAnEntity() {
        assertThat(set("a", null, BlobCondition.ALWAYS).commit()).isNotNull();
        assertThat(set("a", null, BlobCondition.ALWAYS).commit()).isNull();
        refused(ErrorCode.NOT_FOUND, "Doc \"z\"", () -> set("z", null, BlobCondition.ALWAYS));
    }

    @Test
    void aStreamedPutIsReadByRangesFromItsSnapshot() throws IOException {
        byte[] bytes = new byte[1 << 20];
        new Random(1).nextBytes(bytes);
        graph.putBlob(
                WriteOptions.DEFAULT,
                selector("a"),
                new ByteArrayInputStream(bytes),
                "image/png",
                BlobCondition.ALWAYS);
        Snapshot pinned = graph.snapshot();
        graph.clearBlob(WriteOptions.DEFAULT, selector("a"), BlobCondition.NOT_NULL);
        BlobContent content = pinned.openBlob(selector("a")).orElseThrow();

        assertThat(graph.snapshot().openBlob(selector("a"))).isEmpty();
        assertThat(content.mediaType()).isEqualTo("image/png");
        assertThat(read(content.stream())).isEqualTo(bytes);
        assertThat(read(content.range(1000, 300_000))).isEqualTo(Arrays.copyOfRange(bytes, 1000, 301_000));
        assertThat(read(content.range(bytes.length - 2, Long.MAX_VALUE))).hasSize(2);
        assertThat(read(content.range(bytes.length, 1))).isEmpty();
        refused(ErrorCode.RANGE_NOT_SATISFIABLE, "has 1048576 bytes", () -> content.range(bytes.length + 1L, 1));
        assertThat(graph.hosting().blobs().leases()).isZero();
    }

    @Test
    void aPutWhoseStreamFailsLeavesNothing() throws IOException {
        InputStream closed = InputStream.nullInputStream();
        closed.close();
        var cut = new SequenceInputStream(new ByteArrayInputStream(new byte[1000]), closed);

        refused(
                ErrorCode.INVALID_INPUT,
                "cannot read the input",
                () -> graph.putBlob(WriteOptions.DEFAULT, selector("a"), cut, null, BlobCondition.ALWAYS));
        assertThat(filesIn("blobs")).hasSize(1);
        assertThat(filesIn(".staging")).isEmpty();
    }

    private static byte[] read(InputStream range) throws IOException {
        try (range) {
            return range.readAllBytes();
        }
    }

    private BlobReceipt set(String name, BlobValue.Managed value, BlobCondition condition) {
        return graph.hosting()
                .setBlob(WriteOptions.DEFAULT, selector(name), value, condition, Lease.NONE, () -> {})
                .await();
    }

    private List<BlobCell> cells() {
        return Stream.of("a", "b", "c", "d").map(this::cell).toList();
    }

    private BlobCell cell(String name) {
        return graph.snapshot().blob(selector(name), Blocking.ALLOWED);
    }

    private static BlobSelector selector(String name) {
        return new BlobSelector("node", "Doc", name, "body");
    }

    private String text(BlobCell cell) {
        return cell.value() == null ? null : new String(bytes(cell), UTF_8);
    }

    private byte[] bytes(BlobCell cell) {
        var managed = (BlobValue.Managed) cell.value();
        byte[] bytes = new byte[(int) managed.length()];
        graph.hosting().blobs().read(managed, 0, ByteBuffer.wrap(bytes));
        return bytes;
    }
}
