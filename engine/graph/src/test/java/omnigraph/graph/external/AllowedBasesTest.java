package omnigraph.graph.external;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.ErrorDetail;
import omnigraph.compiler.error.GraphException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class AllowedBasesTest {
    private static final int MAX_BYTES = 10;
    private static final Duration PATIENT = Duration.ofSeconds(50);

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            data/people                       | must be absolute
            /data/people                      | must be absolute
            file:data                         | needs `//`
            file://data/people                | three slashes
            file:///my data                   | percent-encode
            http:///data                      | no valid host
            http://localhost:99999/           | no valid host
            ftp://localhost/data              | must start with
            s3:///data                        | name of a bucket
            az://container:443/data           | name of a bucket
            s3://me:secret@bucket/data        | credentials
            http://me:secret@localhost/       | credentials
            http://me:secret@local_host/      | credentials
            http://me:secret word@localhost/  | malformed
            http://localhost/a?key=secret     | query
            http://localhost/a#secret         | fragment
            file:///data/../more              | `..`
            file:///data/./more               | `..`
            http://localhost/a/%2e%2E/b       | `..`
            http://localhost/a/.%2e/b         | `..`
            http://localhost/a/%252e%252e/b   | `..`
            http://localhost/a/..;x/b         | `..`
            http://localhost/a/..%20/b        | `..`
            http://localhost/a%2Fb            | separator
            http://localhost/a%5cb            | separator
            file:///data/a%00b                | control character
            file:///data/%c0%ae%c0%ae         | not UTF-8
            """)
    void aUriThatCannotBeComparedIsNeitherABaseNorASource(String uri, String cause) {
        assertThat(fails(ErrorCode.INVALID_INPUT, cause, () -> bases(uri))).hasMessageNotContaining("secret");
        assertThat(fails(ErrorCode.INVALID_INPUT, cause, () -> read(AllowedBases.NONE, uri)))
                .hasMessageNotContaining("secret");
    }

    @ParameterizedTest
    @CsvSource({
        "http://localhost/a, HTTP://LocalHost:80//%61/b/, true",
        "https://localhost:443/a/b, https://localhost, true",
        "file:///a, file://localhost/a, true",
        "file:///caf%C3%A9, file:///café/b, true",
        "file:///a, file:///ab, false",
        "file:///a, file:///A, false",
        "http://localhost/a+b, http://localhost/a%20b, false",
        "http://localhost/a, https://localhost/a, false",
        "http://localhost/a, http://localhost:81/a, false"
    })
    void basesAreComparedByComponentAndMustBeDisjoint(String first, String second, boolean overlap) {
        assertThat(catchThrowableOfType(GraphException.class, () -> bases(first, second)) != null)
                .isEqualTo(overlap);
    }

    @Test
    void onlyFilesUnderABaseAreRead() throws IOException {
        Path inside = write("data/deep/a b+c.csv", "in");
        Path beside = write("database/a.csv", "out");
        AllowedBases bases = bases(uri("data"));

        assertThat(read(bases, inside.toUri().toString())).isEqualTo("in");
        fails(
                ErrorCode.INVALID_INPUT,
                "under no allowed base",
                () -> read(bases, beside.toUri().toString()));
        fails(
                ErrorCode.INVALID_INPUT,
                "--allow-base",
                () -> read(AllowedBases.NONE, inside.toUri().toString()));
        assertThat(read(bases(uri("database/a.csv")), uri("database/a.csv"))).isEqualTo("out");
    }

    @Test
    void aLinkMayLeadAnywhereButOut() throws IOException {
        write("data/a.csv", "in");
        write("private/b.csv", "out");
        Files.createSymbolicLink(folder.resolve("data/same.csv"), Path.of("a.csv"));
        Files.createSymbolicLink(folder.resolve("data/b.csv"), Path.of("../private/b.csv"));
        Files.createSymbolicLink(folder.resolve("data/door"), Path.of("../private"));
        Files.createSymbolicLink(folder.resolve("alias"), Path.of("data"));

        assertThat(read(bases(uri("alias")), uri("alias/same.csv"))).isEqualTo("in");
        for (String path : List.of("data/b.csv", "data/door/b.csv", "data/door/missing.csv")) {
            fails(ErrorCode.INVALID_INPUT, "symbolic link", () -> read(bases(uri("data")), uri(path)));
        }
    }

    @Test
    void aFileThatCannotBeReadIsTheSourcesFault() throws IOException {
        write("data/deep/long.csv", "x".repeat(MAX_BYTES + 1));
        AllowedBases bases = bases(uri("data"));

        assertThat(fails(ErrorCode.EXTERNAL_SOURCE_FAILED, "no such file", () -> read(bases, uri("data/x")))
                        .detail())
                .isEqualTo(new ErrorDetail.ExternalSource(uri("data/x"), "there is no such file"));
        fails(ErrorCode.EXTERNAL_SOURCE_FAILED, "not a regular file", () -> read(bases, uri("data/deep")));
        fails(ErrorCode.LIMIT_EXCEEDED, "load_source_max_bytes", () -> read(bases, uri("data/deep/long.csv")));
    }

    @Test
    void noBaseOverlapsTheStorageOrIsAFileWhenServed() throws IOException {
        String storage =
                Files.createDirectories(folder.resolve("graphs/g.omni")).toString();
        Files.createSymbolicLink(folder.resolve("alias"), Path.of("graphs"));

        for (String path : List.of("graphs", "graphs/g.omni", "graphs/g.omni/later", "alias", "alias/g.omni/x")) {
            fails(
                    ErrorCode.INVALID_INPUT,
                    "overlaps the graph's",
                    () -> bases(uri(path)).checkApartFrom(storage));
        }
        bases(uri("graphs/g.omni2")).checkApartFrom(storage);
        fails(
                ErrorCode.INVALID_INPUT,
                "a server cannot allow",
                () -> bases(uri("data")).checkServable());
        bases("https://localhost/data").checkServable();
    }

    @ParameterizedTest
    @CsvSource({"Content-Length: 3~~abc", "Transfer-Encoding: chunked~~2~ab~1~c~0~~"})
    void aWholeBodyIsRead(String rest) throws IOException {
        try (var server = new Canned("200 OK~" + rest, true)) {
            assertThat(read(bases(server.uri("/in")), server.uri("//in/a%20b+c")))
                    .isEqualTo("abc");
            assertThat(server.requests).containsExactly("GET /in/a%20b+c HTTP/1.1");
            fails(ErrorCode.INVALID_INPUT, "no allowed base", () -> read(bases(server.uri("/in")), server.uri("/inn")));
            assertThat(server.requests).hasSize(1);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            404 No~Content-Length: 0~~                          | answered 404
            206 Part~Content-Length: 1~~a                       | answered 206
            302 Found~Location: /elsewhere~Content-Length: 0~~  | redirects are not followed
            200 OK~Content-Length: 9~~abc                       | cannot read
            200 OK~Content-Length: many~~abc                    | cannot read
            200 OK~Transfer-Encoding: chunked~~3~abc~           | cannot read
            200 OK~~abc                                         | a cut body would look whole
            200 OK~Content-Encoding: gzip~Content-Length: 1~~a  | Content-Encoding
            """)
    void anythingButAWholeBodyFails(String response, String cause) throws IOException {
        try (var server = new Canned(response, true)) {
            fails(ErrorCode.EXTERNAL_SOURCE_FAILED, cause, () -> read(bases(server.uri("")), server.uri("/a")));
            assertThat(server.requests).containsExactly("GET /a HTTP/1.1");
        }
    }

    @ParameterizedTest
    @CsvSource({"200 OK~Content-Length: 11~~", "200 OK~Transfer-Encoding: chunked~~b~0123456789a~"})
    void aLongBodyIsRefusedBeforeItEnds(String response) throws IOException {
        try (var server = new Canned(response, false)) {
            fails(ErrorCode.LIMIT_EXCEEDED, "is 10", () -> read(bases(server.uri("")), server.uri("/a")));
        }
    }

    @ParameterizedTest
    @CsvSource({"200 OK~", "200 OK~Content-Length: 9~~abc"})
    void aServerThatFallsSilentIsGivenUp(String response) throws IOException {
        try (var server = new Canned(response, false)) {
            assertThatThrownBy(() -> read(bases(server.uri("")), server.uri("/a"), Duration.ofMillis(300)))
                    .hasMessageContaining("stream_idle_seconds");
        }
    }

    private static GraphException fails(ErrorCode code, String message, ThrowingCallable call) {
        GraphException failure = catchThrowableOfType(GraphException.class, call);
        assertThat(failure).isNotNull().hasMessageContaining(message);
        assertThat(failure.code()).isEqualTo(code);
        return failure;
    }

    private static AllowedBases bases(String... uris) {
        return AllowedBases.of(List.of(uris));
    }

    private static String read(AllowedBases bases, String uri) throws IOException {
        return read(bases, uri, PATIENT);
    }

    private static String read(AllowedBases bases, String uri, Duration idle) throws IOException {
        try (InputStream in = bases.open(uri, MAX_BYTES, idle)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private String uri(String path) {
        return folder.toUri() + path;
    }

    private Path write(String path, String text) throws IOException {
        Files.createDirectories(folder.resolve(path).getParent());
        return Files.writeString(folder.resolve(path), text);
    }

    /** Answers every request with the same bytes, in which {@code ~} stands for a line's end. */
    private static final class Canned implements AutoCloseable {
        final List<String> requests = new CopyOnWriteArrayList<>();
        private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.ofLiteral("127.0.0.1"));

        Canned(String response, boolean hangsUp) throws IOException {
            Thread.ofPlatform().daemon().start(() -> {
                while (!listener.isClosed()) {
                    try (Socket socket = listener.accept()) {
                        var head = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
                        requests.add(head.lines()
                                .takeWhile(line -> !line.isEmpty())
                                .toList()
                                .getFirst());
                        socket.getOutputStream()
                                .write(("HTTP/1.1 " + response)
                                        .replace("~", "\r\n")
                                        .getBytes(UTF_8));
                        if (!hangsUp) {
                            head.read();
                        }
                    } catch (IOException _) {
                        // The client has left, or the test is over.
                    }
                }
            });
        }

        String uri(String path) {
            return "http://127.0.0.1:" + listener.getLocalPort() + path;
        }

        @Override
        public void close() throws IOException {
            listener.close();
        }
    }
}
