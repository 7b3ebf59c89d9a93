package omnigraph.graph;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import com.sun.net.httpserver.HttpExchange;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.type.BlobValue;
import omnigraph.graph.blob.BlobSelector;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.merge.MergeOptions;
import omnigraph.graph.reclaim.CleanupOptions;
import omnigraph.graph.write.MutationResult;
import omnigraph.graph.write.Submission;
import omnigraph.graph.write.WriteMode;
import omnigraph.graph.write.WriteOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ExternalBlobTest extends SourceFixture {
    private static final String SCHEMA = "node Doc { name: String @key  note: String?  body: Blob? }";

    @Test
    void everyWriteRefusesWhatIsNotAllowedWithoutAskingForIt() throws IOException {
        String base = serve(ExternalBlobTest::echoPath);
        create(SCHEMA);
        assertAllRefuse(base + "/open/a", ErrorCode.INVALID_INPUT, "allows no external Blob URIs");

        reopen(allowing(base + "/open"));
        assertAllRefuse(base + "/opened/a", ErrorCode.INVALID_INPUT, "under no allowed base");
        assertAllRefuse(base + "/open/%2e%2e/a", ErrorCode.INVALID_INPUT, "`..`");
        assertAllRefuse(base + "/open/" + "a".repeat(20_000), ErrorCode.INVALID_INPUT, "longer than");
        assertAllRefuse("base", ErrorCode.INVALID_INPUT, "without \"base64:\" is a URI");
        assertThat(requests).isEmpty();
    }

    @Test
    void everyWriteRefusesWhatCannotBeRead() throws IOException {
        String base = serve(exchange -> {
            exchange.getResponseHeaders().add("Location", "/elsewhere");
            exchange.sendResponseHeaders(302, -1);
            exchange.close();
        });
        create(SCHEMA, allowing(base, sources.toUri().toString()));

        assertAllRefuse(base + "/a", ErrorCode.EXTERNAL_SOURCE_FAILED, "302");
        assertAllRefuse(sources.toUri() + "gone", ErrorCode.EXTERNAL_SOURCE_FAILED, "no such file");
        assertThat(requests).allMatch(request -> request.endsWith(" /a"));
    }

    @Test
    void anOverwriteKeepsReferencesAndSoDoesItsExport() throws IOException {
        String base = serve(ExternalBlobTest::echoPath);
        create(SCHEMA, allowing(base));
        load(
                LoadMode.OVERWRITE,
                doc("a", base + "/a%20b") + "{'data':{'name':'b','body':'" + base + "//b'},'type':'Doc'}");
        assertThat(requests).containsExactly("HEAD /a%20b", "HEAD /b");
        assertThat(filesIn("blobs")).isEmpty();

        reopen(GraphOptions.defaults());
        mutate("update Doc set { note: \"kept\" } where name = \"a\"");
        graph.fold();
        String exported = export();
        reopen(allowing(base));
        mutate("delete Doc where name = \"b\"");
        load(LoadMode.OVERWRITE, exported);

        assertThat(export()).isEqualTo(exported);
        assertThat(value("a")).isEqualTo(new BlobValue.External(base + "/a%20b"));
        assertThat(value("b")).isEqualTo(new BlobValue.External(base + "/b"));
    }

    @Test
    void mergesAndMaintenanceCarryAReferenceAndLeaveItsSourceAlone() throws IOException {
        create(SCHEMA, allowing(sources.toUri().toString()));
        Path file = Files.writeString(sources.resolve("a"), "theirs");
        graph.branches().create(WriteOptions.DEFAULT, "work").await();
        load(LoadMode.OVERWRITE, doc("a", file.toUri().toString()));
        WriteOptions work = WriteOptions.DEFAULT.withBranch("work");
        graph.mutate(work, insert("b", "base64:Yg=="));
        reopen(GraphOptions.defaults());

        graph.branches().merge(work, "main", MergeOptions.DEFAULT);
        graph.branches().merge(WriteOptions.DEFAULT, "work", MergeOptions.DEFAULT);
        graph.maintenance().optimize(WriteOptions.DEFAULT);
        graph.maintenance()
                .cleanup(CleanupOptions.keeping(1).withGrace(Duration.ZERO).confirmed());

        assertThat(graph.maintenance().repair(null, false).damage()).isEmpty();
        assertThat(value("a")).isEqualTo(new BlobValue.External(file.toUri().toString()));
        assertThat(text("b")).isEqualTo("b");
        assertThat(file).hasContent("theirs");
    }

    @Test
    void aServerThatTakesNoHeadIsAskedWithGet() throws IOException {
        String base = serve(exchange -> {
            exchange.sendResponseHeaders(exchange.getRequestMethod().equals("HEAD") ? 405 : 200, -1);
            exchange.close();
        });
        create(SCHEMA, allowing(base));

        load(LoadMode.OVERWRITE, doc("a", base + "/a"));

        assertThat(requests).containsExactly("HEAD /a", "GET /a");
    }

    @ParameterizedTest
    @EnumSource(names = "OVERWRITE", mode = EnumSource.Mode.EXCLUDE)
    void otherLoadsCopy(LoadMode mode) throws IOException {
        create(SCHEMA, allowing(sources.toUri().toString()));
        String content = "0123456789".repeat(100_000);
        Path file = Files.writeString(sources.resolve("a"), content);

        load(mode, doc("b", "base64:Yg==") + """
                {'type':'Doc','data':{'name':'a','body':'%s'},'media_types':{'body':'text/plain'}}
                """.formatted(file.toUri()) + doc("c", "base64:Yw=="));
        Files.delete(file);

        assertThat(List.of(text("a"), text("b"), text("c"))).containsExactly(content, "b", "c");
        assertThat(((BlobValue.Managed) value("a")).mediaType()).isEqualTo("text/plain");
    }

    @ParameterizedTest
    @EnumSource(WriteMode.class)
    void aMutationCopiesWhileOtherWritesGoOn(WriteMode mode) throws IOException {
        var asked = new CountDownLatch(1);
        var release = new CountDownLatch(1);
        String base = serve(exchange -> {
            asked.countDown();
            Uninterruptibles.awaitUninterruptibly(release);
            echoPath(exchange);
        });
        create(SCHEMA, allowing(base).withWriteMode(mode));

        Submission<MutationResult> slow = graph.submit(WriteOptions.DEFAULT, insert("a", base + "/a"));
        try {
            Uninterruptibles.awaitUninterruptibly(asked);
            graph.mutate(WriteOptions.DEFAULT, insert("b", "base64:Yg=="));
            assertThat(slow.cancel()).isFalse();
        } finally {
            release.countDown();
        }

        assertThat(slow.await().affectedNodes()).isOne();
        assertThat(List.of(text("a"), text("b"))).containsExactly("/a", "b");
    }

    @Test
    void aTransactionFetchesEachSourceOnceAndItsRepeatNone() throws IOException {
        String base = serve(ExternalBlobTest::echoPath);
        create(SCHEMA, allowing(base));
        var once = WriteOptions.DEFAULT.withIdempotencyKey("k");
        var batch = List.of(insert("a", base + "/x"), insert("b", base + "/x"), insert("c", base + "/y"));

        var first = graph.submit(once, batch).await();

        assertThat(graph.submit(once, batch).await()).isEqualTo(first);
        assertThat(requests).containsExactly("GET /x", "GET /y");
        assertThat(List.of(text("a"), text("b"), text("c"))).containsExactly("/x", "/x", "/y");
    }

    @Test
    void aCopyThatFailsOrIsNotNeededLeavesNoObject() throws IOException {
        String cut = serve(exchange -> {
            exchange.sendResponseHeaders(200, 4);
            exchange.getResponseBody().write(1);
            exchange.getResponseBody().flush();
            exchange.close();
        });
        create(SCHEMA, allowing(cut, sources.toUri().toString()).withSourceLimits(4, Duration.ofSeconds(30)));
        String small =
                Files.writeString(sources.resolve("small"), "1234").toUri().toString();
        String large =
                Files.writeString(sources.resolve("large"), "12345").toUri().toString();

        refused(ErrorCode.EXTERNAL_SOURCE_FAILED, "cut short", () -> run(insert("a", small), insert("b", cut + "/b")));
        refused(ErrorCode.LIMIT_EXCEEDED, "load_source_max_bytes", () -> run(insert("a", large)));
        refused(ErrorCode.INVALID_INPUT, "line 2", () -> load(LoadMode.MERGE, doc("a", small) + "[]"));
        run(QueryRequest.of(
                "query m($b: Blob) { update Doc set { body: $b } where name = \"z\" }", Map.of("b", small)));
        graph.validate(WriteOptions.DEFAULT, List.of(insert("a", small)));

        assertThat(filesIn("blobs")).isEmpty();
        assertThat(filesIn(".staging")).isEmpty();
    }

    private void assertAllRefuse(String uri, ErrorCode code, String message) {
        for (LoadMode mode : LoadMode.values()) {
            refused(code, message, () -> load(mode, doc("a", uri)));
        }
        refused(code, message, () -> run(insert("a", uri)));
        refused(code, message, () -> graph.validate(WriteOptions.DEFAULT, List.of(insert("a", uri))));
    }

    private void run(QueryRequest... mutations) {
        graph.submit(WriteOptions.DEFAULT, List.of(mutations)).await();
    }

    private static QueryRequest insert(String name, String body) {
        return QueryRequest.of(
                "query m($n: String, $b: Blob) { insert Doc { name: $n, body: $b } }", Map.of("n", name, "b", body));
    }

    private static String doc(String name, String body) {
        return "{'type':'Doc','data':{'name':'%s','body':'%s'}}\n".formatted(name, body);
    }

    private BlobValue value(String name) {
        return graph.snapshot()
                .blob(BlobSelector.node("Doc", name, "body"), Blocking.ALLOWED)
                .value();
    }

    private String text(String name) throws IOException {
        try (InputStream bytes =
                graph.snapshot().openBlob(BlobSelector.node("Doc", name, "body")).orElseThrow().stream()) {
            return new String(bytes.readAllBytes(), UTF_8);
        }
    }

    private String export() throws IOException {
        var out = new ByteArrayOutputStream();
        graph.snapshot().export(List.of(), out);
        return out.toString(UTF_8);
    }

    private static void echoPath(HttpExchange exchange) throws IOException {
        boolean head = exchange.getRequestMethod().equals("HEAD");
        exchange.sendResponseHeaders(200, head ? -1 : 0);
        if (!head) {
            exchange.getResponseBody().write(exchange.getRequestURI().getPath().getBytes(UTF_8));
        }
        exchange.close();
    }
}
