package omnigraph.graph;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.graph.write.MutationResult;
import omnigraph.graph.write.Submission;
import omnigraph.graph.write.WriteMode;
import omnigraph.graph.write.WriteOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(120)
class CsvStatementTest extends SourceFixture {
    private static final String SCHEMA =
            "node Dock { code: String @key  slots: I32? }  edge Near: Dock -> Dock { metres: F64? }";
    private static final String DOCKS = "match { $d: Dock } return { $d.code, $d.slots }";
    private static final String APPEND = "into node:Dock mode append header";

    @Test
    void loadsNodesAndEdgesInEachMode() throws IOException {
        create(SCHEMA, allowing(sources.toUri().toString()));

        MutationResult result = run(file("code,slots\na,1\nb,\n", APPEND));
        assertThat(result)
                .isEqualTo(new MutationResult("load csv", 2, 0, graph.snapshot().commit()));
        refused(ErrorCode.KEY_CONFLICT, "line 2", () -> run(file("code\na\n", APPEND)));
        run(file("5;b\n6;c\n", "into node:Dock mode merge delimiter \";\" columns (slots, code)"));
        run(file("a,north,\n", "into node:Dock mode upsert columns (code, _, _)"));
        assertThat(rows(DOCKS)).containsExactly("a 1", "b 5", "c 6");

        assertThat(run(file("x,y,metres\na,b,1.5\n", "into edge:Near mode append header"))
                        .affectedEdges())
                .isOne();
        run(file("x,y,z\n2.5,a,c\n", "into edge:Near mode overwrite header columns (metres, to, from)"));
        assertThat(rows("match { $a: Dock  $a $e:near $b } return { $a.code as a, $b.code as b, $e.metres }"))
                .containsExactly("c a 2.5");
    }

    @Test
    void refusesWhatItMayNotOrCannotRead() throws IOException {
        create(SCHEMA);
        QueryRequest good = file("code\na\n", APPEND);
        refused(ErrorCode.INVALID_INPUT, "no params", () -> run(QueryRequest.of(good.source(), Map.of("a", 1))));
        refused(ErrorCode.INVALID_INPUT, "allows no external sources", () -> run(good));
        refused(ErrorCode.INVALID_INPUT, "overlaps the graph's storage", () -> open(allowing(root.toUri() + "blobs")));

        reopen(allowing(sources.toUri().toString()));
        refused(
                ErrorCode.EXTERNAL_SOURCE_FAILED,
                "no such file",
                () -> run(statement(sources.toUri() + "none", APPEND)));
        refused(ErrorCode.INVALID_INPUT, "line 3: Dock.slots", () -> run(file("code,slots\na,1\nb,many\n", APPEND)));
        refused(ErrorCode.INVALID_INPUT, "no records", () -> run(file("code,slots\n", APPEND)));
        refused(
                ErrorCode.INVALID_SOURCE,
                "unknown node type",
                () -> run(file("", "into node:Duck mode append header")));
        refused(
                ErrorCode.LIMIT_EXCEEDED,
                "load_source_max_bytes is 3",
                () -> run(QueryRequest.of("set load_source_max_bytes = 3; " + good.source())));
        refused(
                ErrorCode.INVALID_INPUT,
                "run it with mutate",
                () -> graph.snapshot().query(good));
        refused(
                ErrorCode.TRANSACTION_FAILED,
                "commit of its own",
                () -> graph.submit(WriteOptions.DEFAULT, List.of(good)).await());
        refused(
                ErrorCode.TRANSACTION_FAILED,
                "commit of its own",
                () -> graph.begin(WriteOptions.DEFAULT).stage(good).commit());
    }

    @Test
    void aRepeatAndAMovedHeadAreAnsweredWithoutTheSource() throws IOException {
        create(SCHEMA, allowing(sources.toUri().toString()));
        WriteOptions atStart =
                WriteOptions.DEFAULT.withExpectedHead(graph.snapshot().commit().id());
        WriteOptions once = atStart.withIdempotencyKey("k");
        Path file = Files.writeString(sources.resolve("docks.csv"), "code\na\n");
        QueryRequest load = statement(file.toUri().toString(), APPEND);
        MutationResult first = graph.mutate(once, load);
        Files.delete(file);
        reopen(allowing(sources.toUri().toString()));

        assertThat(graph.submit(once, load).await()).isEqualTo(first);
        refused(ErrorCode.HEAD_MOVED, "not at", () -> graph.mutate(atStart, load));
        refused(ErrorCode.IDEMPOTENCY_CONFLICT, "different write", () -> graph.mutate(once, file("code\nb\n", APPEND)));
    }

    @Test
    void aBodyThatIsCutAfterManyWholeRowsLoadsNothing() throws IOException {
        StringBuilder rows = new StringBuilder("code\n");
        for (int i = 0; i < 200_000; i++) {
            rows.append("dock").append(i).append('\n');
        }
        byte[] body = rows.toString().getBytes(UTF_8);
        String base = serve(exchange -> {
            exchange.sendResponseHeaders(200, body.length + 1L);
            exchange.getResponseBody().write(body);
            exchange.getResponseBody().flush();
            exchange.close();
        });
        create(SCHEMA, allowing(base));

        refused(ErrorCode.EXTERNAL_SOURCE_FAILED, "cut short", () -> run(statement(base + "/d.csv", APPEND)));
    }

    @ParameterizedTest
    @EnumSource(WriteMode.class)
    void otherWritesGoOnWhileSourcesAreSlow(WriteMode mode) throws IOException {
        var asked = new CountDownLatch(1);
        var release = new CountDownLatch(1);
        String base = serve(exchange -> {
            asked.countDown();
            Uninterruptibles.awaitUninterruptibly(release);
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody()
                    .write(("code\n" + exchange.getRequestURI().getPath()).getBytes(UTF_8));
            exchange.close();
        });
        create(SCHEMA, allowing(base).withWriteMode(mode));
        List<Submission<MutationResult>> loads = List.of("/a", "/b", "/c").stream()
                .map(path -> graph.submit(WriteOptions.DEFAULT, statement(base + path, APPEND)))
                .toList();
        try {
            Uninterruptibles.awaitUninterruptibly(asked);
            mutate("insert Dock { code: \"csv\" }");
            assertThat(loads.stream().map(Submission::cancel)).containsExactly(false, false, true);
        } finally {
            release.countDown();
        }

        loads.get(0).await();
        loads.get(1).await();
        refused(ErrorCode.CANCELLED, "before it started", loads.get(2)::await);
        assertThat(rows(DOCKS)).containsExactly("/a", "/b", "csv");
    }

    private MutationResult run(QueryRequest request) {
        return graph.mutate(WriteOptions.DEFAULT, request);
    }

    private QueryRequest file(String content, String rest) throws IOException {
        return statement(
                Files.writeString(Files.createTempFile(sources, "", ".csv"), content)
                        .toUri()
                        .toString(),
                rest);
    }

    private static QueryRequest statement(String uri, String rest) {
        return QueryRequest.of("load csv \"" + uri + "\" " + rest);
    }
}
