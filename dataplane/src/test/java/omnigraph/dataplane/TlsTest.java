package omnigraph.dataplane;

import static java.nio.charset.StandardCharsets.UTF_8;
import static omnigraph.dataplane.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpClient.Version;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.SubmissionPublisher;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.policy.Policy;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Long bodies over TLS, by both protocols. Under HTTP/2 all the requests of a test share one connection. */
class TlsTest extends BlobFixture {
    private static final String WINDOW = "jdk.httpclient.windowsize";

    /** More than the buffers between a server and a client that does not read. */
    private final String large = noise(8 << 20);

    private TestCertificate certificate;
    private String largeVideo;

    /** A client, and the server that it calls. */
    private record Caller(Server at, HttpClient http) {
        HttpRequest request(String method, String path, BodyPublisher body, String... headers) {
            var request = HttpRequest.newBuilder(URI.create("https://127.0.0.1:" + at.port() + "/graphs/bikes/" + path))
                    .method(method, body)
                    .header("Authorization", "Bearer writer");
            for (int i = 0; i < headers.length; i += 2) {
                request.setHeader(headers[i], headers[i + 1]);
            }
            return request.build();
        }

        HttpResponse<String> send(String method, String path, BodyPublisher body, String... headers) throws Exception {
            return http.send(request(method, path, body, headers), BodyHandlers.ofString());
        }

        HttpResponse<String> get(String path, String... headers) throws Exception {
            return send("GET", path, BodyPublishers.noBody(), headers);
        }

        InputStream open(String method, String path, String... headers) throws Exception {
            var response =
                    http.send(request(method, path, BodyPublishers.noBody(), headers), BodyHandlers.ofInputStream());
            assertThat(response.statusCode()).isEqualTo(200);
            assertThat(response.version()).isEqualTo(http.version());
            return response.body();
        }

        BufferedReader follow() throws Exception {
            return new BufferedReader(
                    new InputStreamReader(open("GET", "changes", "Accept", "text/event-stream"), UTF_8));
        }
    }

    @BeforeAll
    void certify(@TempDir Path folder) throws Exception {
        // The JDK's own window would take in the whole of a large Blob unread.
        System.setProperty(WINDOW, "262144");
        certificate = TestCertificate.create(folder, "server");
        largeVideo = video(filmOf(large));
    }

    @AfterAll
    void restoreWindow() {
        System.clearProperty(WINDOW);
    }

    @ParameterizedTest
    @EnumSource(names = {"HTTP_1_1", "HTTP_2"})
    void anUploadOfUnknownLengthReadsBackInExactRanges(Version version) throws Exception {
        Caller caller = caller(version, Limits.defaults());
        String path = video(newFilm());
        String value = large.substring(0, 1 << 20);
        assertThat(caller.send("PUT", path, BodyPublishers.fromPublisher(BodyPublishers.ofString(value)))
                        .statusCode())
                .isEqualTo(200);
        var random = new Random(3);
        for (int i = 0; i < 30; i++) {
            int length = (1 << random.nextInt(1, 19)) + random.nextInt(-1, 2);
            int start = random.nextInt(value.length() - length);
            var part = caller.get(path, "Range", "bytes=" + start + "-" + (start + length - 1));
            assertThat(part.statusCode()).isEqualTo(206);
            assertThat(part.body().equals(value.substring(start, start + length)))
                    .isTrue();
        }
        assertThat(caller.get(path).body().equals(value)).isTrue();
        assertThat(caller.send("HEAD", path, BodyPublishers.noBody()).headers().firstValueAsLong("Content-Length"))
                .hasValue(value.length());
        assertThat(caller.get(path, "Range", "bytes=" + value.length() + "-").statusCode())
                .isEqualTo(416);
        assertThat(caller.get(video(filmOf(""))).body()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"HTTP_1_1", "HTTP_2"})
    void aReaderThatPausesHoldsUpNobodyAndOneThatLeavesHoldsNothing(Version version) throws Exception {
        Caller caller = caller(version, Limits.defaults());
        InputStream paused = caller.open("GET", largeVideo);
        InputStream export = caller.open("POST", "export");
        InputStream leaving = caller.open("GET", largeVideo);
        assertThat(caller.get(largeVideo, "Range", "bytes=0-9").body()).isEqualTo(large.substring(0, 10));
        await(() -> caller.at.engine().admission().downloads().inFlight() == 3);
        leaving.close();
        export.close();
        await(() -> caller.at.engine().admission().downloads().inFlight() == 1);
        assertThat(new String(paused.readAllBytes(), UTF_8).equals(large)).isTrue();
        awaitRelease(caller.at);
    }

    @ParameterizedTest
    @EnumSource(names = {"HTTP_1_1", "HTTP_2"})
    void stalledBodiesAreDroppedWhileAQuietFeedGoesOn(Version version) throws Exception {
        Caller caller = caller(version, Limits.defaults().with(Limit.STREAM_IDLE_SECONDS, 1));
        BufferedReader feed = caller.follow();
        InputStream stalled = caller.open("GET", largeVideo);
        InputStream export = caller.open("POST", "export");
        var silent = closing(new SubmissionPublisher<ByteBuffer>());
        caller.http
                .sendAsync(
                        caller.request("PUT", largeVideo, BodyPublishers.fromPublisher(silent)),
                        BodyHandlers.discarding())
                .exceptionally(_ -> null)
                .isDone();
        await(() -> caller.at.engine().admission().uploads().inFlight() == 1);
        await(() -> caller.at.engine().admission().inFlight() == 1);
        assertThatIOException().isThrownBy(stalled::readAllBytes);
        assertThatIOException().isThrownBy(export::readAllBytes);
        assertHearsOfANewFilm(feed);
    }

    @ParameterizedTest
    @EnumSource(names = {"HTTP_1_1", "HTTP_2"})
    void aSourceThatFailsCutsOffOnlyItsOwnAnswers(Version version) throws Exception {
        String film = filmOf(large);
        Caller caller = caller(version, Limits.defaults());
        BufferedReader feed = caller.follow();
        InputStream download = caller.open("GET", video(film));
        try (var object = FileChannel.open(objectOf(film), StandardOpenOption.WRITE)) {
            object.truncate(1 << 20);
        }
        assertThatIOException().isThrownBy(download::readAllBytes);
        assertThatIOException().isThrownBy(caller.open("POST", "export")::readAllBytes);
        assertHearsOfANewFilm(feed);
        put(video(film), "mended").ok();
    }

    @ParameterizedTest
    @EnumSource(names = {"HTTP_1_1", "HTTP_2"})
    void aRefusedOrAbandonedUploadChangesNothing(Version version) throws Exception {
        Caller caller = caller(version, Limits.defaults());
        BufferedReader feed = caller.follow();
        String before = headCommit();
        var refused = caller.send(
                "PUT",
                largeVideo,
                BodyPublishers.ofString(large.substring(0, 1 << 20)),
                "Authorization",
                "Bearer reader");
        assertThat(refused.statusCode()).isEqualTo(403);

        var body = new SubmissionPublisher<ByteBuffer>();
        var abandoned = caller.http.sendAsync(
                caller.request("PUT", largeVideo, BodyPublishers.fromPublisher(body)), BodyHandlers.discarding());
        await(() -> body.hasSubscribers()
                && caller.at.engine().admission().uploads().inFlight() == 1);
        body.submit(ByteBuffer.allocate(100));
        body.closeExceptionally(new IOException("the client gives up"));
        assertThatThrownBy(abandoned::join).hasMessageContaining("gives up");
        await(() -> caller.at.engine().admission().uploads().inFlight() == 0);
        assertThat(headCommit()).isEqualTo(before);
        assertHearsOfANewFilm(feed);
    }

    @ParameterizedTest
    @ValueSource(strings = {"http/1.1", "h2"})
    void aClientThatOnlyShakesHandsIsDroppedButAQuietFeedIsNot(String protocol) throws Exception {
        Caller caller = caller(
                protocol.equals("h2") ? Version.HTTP_2 : Version.HTTP_1_1,
                Limits.defaults().with(Limit.KEEP_ALIVE_SECONDS, 2));
        BufferedReader feed = caller.follow();
        var silent = closing((SSLSocket) certificate
                .trust()
                .getSocketFactory()
                .createSocket(InetAddress.getLoopbackAddress(), caller.at.port()));
        SSLParameters parameters = silent.getSSLParameters();
        parameters.setApplicationProtocols(new String[] {protocol});
        silent.setSSLParameters(parameters);
        silent.setSoTimeout(30_000);
        silent.getInputStream().readAllBytes();
        assertThat(silent.getApplicationProtocol()).isEqualTo(protocol);
        assertHearsOfANewFilm(feed);
    }

    @Test
    void shutdownLetsEveryStreamFinish() throws Exception {
        Caller caller = caller(Version.HTTP_2, Limits.defaults());
        InputStream export = caller.open("POST", "export");
        var stopped = CompletableFuture.supplyAsync(caller.at::shutdown, Thread.ofPlatform()::start);
        HttpResponse<String> late;
        do {
            late = caller.get("schema");
        } while (late.statusCode() == 200);
        assertThat(late.statusCode()).isEqualTo(503);
        assertThat(late.headers().map()).doesNotContainKey("connection");
        assertThat(new String(export.readAllBytes(), UTF_8)
                        .equals(as("writer", closing(plain()))
                                .post("export", "")
                                .ok()
                                .body()))
                .isTrue();
        caller.http.shutdownNow();
        assertThat(stopped.join()).isTrue();
    }

    @Test
    void aHandOverSendsNewStreamsAwayAndFinishesTheRest() throws Exception {
        Caller caller = caller(Version.HTTP_2, Limits.defaults());
        String whole = caller.send("POST", "export", BodyPublishers.noBody()).body();
        InputStream export = caller.open("POST", "export");
        var stopped = CompletableFuture.supplyAsync(caller.at::handOver, Thread.ofPlatform()::start);
        assertThatIOException()
                .as("a new connection, to a port that has closed")
                .isThrownBy(() -> {
                    while (caller.get("schema").statusCode() == 200) {}
                });
        assertThat(new String(export.readAllBytes(), UTF_8).equals(whole)).isTrue();
        caller.http.shutdownNow();
        assertThat(stopped.join()).isTrue();
    }

    @Test
    void aBodyWaitsForItsJwtOnASharedConnection() throws Exception {
        TestIssuer issuer = closing(new TestIssuer());
        Caller caller = caller(
                Version.HTTP_2, Limits.defaults(), TestServer.TOKENS.with(issuer.settings()), certificate.files());
        String path = video(newFilm());
        String value = large.substring(0, 300_000);
        String token = "Bearer " + issuer.token("ada");
        assertThat(caller.send("PUT", path, BodyPublishers.ofString(value), "Authorization", "Bearer a.b.c")
                        .statusCode())
                .isEqualTo(401);
        assertThat(caller.send("PUT", path, BodyPublishers.ofString(value), "Authorization", token)
                        .statusCode())
                .isEqualTo(200);
        assertThat(caller.get(path, "Authorization", "Bearer " + issuer.token("ada"))
                        .body()
                        .equals(value))
                .isTrue();
        assertThat(caller.send(
                                "POST",
                                "query",
                                BodyPublishers.ofString(
                                        "{\"query\": \"query q() { match { $f: Film } return { $f.name } }\"}"),
                                "Authorization",
                                "Bearer " + issuer.token("ada"))
                        .statusCode())
                .isEqualTo(200);
    }

    @Test
    void wrongFilesStopTheStart(@TempDir Path folder) throws Exception {
        Tls ours = certificate.files();
        Map.of(
                        new Tls(
                                        ours.certificate(),
                                        TestCertificate.create(folder, "other")
                                                .files()
                                                .key()),
                                "is not the key",
                        new Tls(ours.key(), ours.certificate()), "are not a PEM certificate",
                        new Tls(ours.certificate(), folder.resolve("absent")), "cannot read")
                .forEach((files, message) -> assertThatThrownBy(
                                () -> caller(Version.HTTP_2, Limits.defaults(), TestServer.TOKENS, files))
                        .hasMessageContaining(message));
    }

    @Test
    void bodiesOnASharedConnectionAreEachReservedAndTimedOut() throws Exception {
        Caller caller = caller(
                Version.HTTP_2,
                Limits.defaults().with(Limit.INGRESS_INFLIGHT_MAX, 4).with(Limit.BODY_TIMEOUT_SECONDS, 2));
        caller.get("schema");
        var never = closing(new SubmissionPublisher<ByteBuffer>());
        for (int i = 0; i < 3; i++) {
            var _ = caller.http.sendAsync(
                    caller.request("POST", "query", BodyPublishers.fromPublisher(never, 10)),
                    BodyHandlers.discarding());
        }
        await(() -> caller.at.engine().admission().ingress().inFlight() == 3);

        assertThat(caller.send("POST", "query", BodyPublishers.ofString("{}")).statusCode())
                .isEqualTo(429);
        awaitRelease(caller.at);
        assertThat(caller.get("schema").statusCode()).isEqualTo(200);
    }

    @Test
    void aRenewedCertificateIsServedOnceItsKeyIsThereToo(@TempDir Path folder) throws Exception {
        var files = new Tls(
                Files.copy(certificate.files().certificate(), folder.resolve("served.crt")),
                Files.copy(certificate.files().key(), folder.resolve("served.key")));
        Caller before = caller(Version.HTTP_2, Limits.defaults(), TestServer.TOKENS, files);
        BufferedReader feed = before.follow();
        TestCertificate renewed = TestCertificate.create(folder, "renewed");

        Files.write(files.certificate(), Files.readAllBytes(renewed.files().certificate()));
        Thread.sleep(TlsRenewal.POLL_MILLIS * 3 / 2);
        assertThat(isTrusted(before.at, certificate)).isTrue();
        Files.write(files.key(), Files.readAllBytes(renewed.files().key()));
        await(() -> isTrusted(before.at, renewed));

        for (int i = 0; i < Runtime.getRuntime().availableProcessors(); i++) {
            assertThat(isTrusted(before.at, renewed)).isTrue();
        }
        try (var http = HttpClient.newBuilder().sslContext(renewed.trust()).build()) {
            assertThat(new Caller(before.at, http).get("schema").version()).isEqualTo(Version.HTTP_2);
        }
        assertHearsOfANewFilm(feed);
    }

    private static boolean isTrusted(Server at, TestCertificate by) {
        try (var socket = (SSLSocket) by.trust().getSocketFactory().createSocket("127.0.0.1", at.port())) {
            socket.startHandshake();
            // Else the next handshake would resume it, and see no certificate.
            socket.getSession().invalidate();
            return true;
        } catch (IOException refused) {
            return false;
        }
    }

    private void assertHearsOfANewFilm(BufferedReader feed) {
        String film = newFilm();
        assertThat(feed.lines().anyMatch(line -> line.contains(film))).isTrue();
    }

    private Server plain() {
        return TestServer.start(TestServer.TOKENS, Limits.defaults(), served());
    }

    private ServedGraph served() {
        return new ServedGraph(
                "bikes",
                graph,
                Policy.parse(
                        TestServer.POLICY
                                .replace("[writer, other]", "[writer, 'principal:ada']")
                                .replace("[change]", "[read, change, export]"),
                        "p"));
    }

    private Caller caller(Version version, Limits limits) {
        return caller(version, limits, TestServer.TOKENS, certificate.files());
    }

    private Caller caller(Version version, Limits limits, Credentials credentials, Tls files) {
        Server at = closing(Server.start(new ServerConfig(
                "127.0.0.1", 0, credentials, List.of(served()), limits, new Exposure(Set.of(), Set.of(), files))));
        HttpClient http = HttpClient.newBuilder()
                .version(version)
                .sslContext(certificate.trust())
                .build();
        closing((AutoCloseable) http::shutdownNow);
        return new Caller(at, http);
    }
}
