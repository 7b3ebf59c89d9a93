package omnigraph.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import omnigraph.admission.Limits;
import omnigraph.dataplane.Credentials;
import omnigraph.dataplane.Exposure;
import omnigraph.dataplane.ServedGraph;
import omnigraph.dataplane.Server;
import omnigraph.dataplane.ServerConfig;
import omnigraph.dataplane.monitor.Monitoring;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.storage.Ports;
import omnigraph.storage.cloud.FaultProxy;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The files in conf/, run by the real HAProxy and nginx. */
@Timeout(120)
class ProxyExamplesTest {
    private static final String GRAPH = "/graphs/files/";
    private static final String BLOB = GRAPH + "blob?entity=node&type=File&property=bytes&id=";
    private static final String READ = "{\"query\": \"query q() { match { $f: File } return { count($f) as n } }\"}";
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @TempDir
    static Path folder;

    private static Graph graph;
    private static Server server;

    @BeforeAll
    static void serve() {
        graph = Graph.create(
                folder.resolve("files.omni"), "node File { name: String @key  bytes: Blob? }", GraphOptions.defaults());
        server = Server.start(config(List.of(new ServedGraph("files", graph, null))));
    }

    @AfterAll
    static void stop() {
        server.close();
        graph.close();
    }

    @ParameterizedTest
    @EnumSource
    void carriesBlobsAndRangesAndLogsNoQuery(Balancer.Kind kind) throws Exception {
        byte[] bytes = new byte[5 << 20];
        new Random(1).nextBytes(bytes);
        try (Balancer proxy = before(kind, server.port())) {
            send(insert(proxy, "in-the-query"));
            var upload = HttpRequest.newBuilder(proxy.url(BLOB + "in-the-query"))
                    .header("Content-Type", "text/plain")
                    .PUT(BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(bytes)));
            assertThat(send(upload).statusCode()).isEqualTo(200);

            var range = HttpRequest.newBuilder(proxy.url(BLOB + "in-the-query"))
                    .headers("Range", "bytes=1000-", "Accept-Encoding", "gzip");
            HttpResponse<byte[]> part = HTTP.send(range.build(), BodyHandlers.ofByteArray());
            assertThat(part.statusCode()).isEqualTo(206);
            assertThat(part.body()).isEqualTo(Arrays.copyOfRange(bytes, 1000, bytes.length));

            String id = part.headers().firstValue("X-Request-Id").orElseThrow();
            while (!proxy.log().contains(id)) {
                Thread.sleep(10);
            }
            assertThat(proxy.log()).contains(GRAPH + "blob").doesNotContain("in-the-query");
        }
    }

    @ParameterizedTest
    @EnumSource
    void holdsBackNeitherAFeedNorAnUpload(Balancer.Kind kind) throws Exception {
        try (Balancer proxy = before(kind, server.port());
                var upload = new Socket(InetAddress.getLoopbackAddress(), proxy.port())) {
            var follow = HttpRequest.newBuilder(proxy.url(GRAPH + "changes")).header("Accept", "text/event-stream");
            try (Stream<String> feed =
                    HTTP.send(follow.build(), BodyHandlers.ofLines()).body()) {
                Iterator<String> lines = feed.iterator();
                while (!lines.next().contains("caught_up")) {}
                send(insert(proxy, "followed-" + kind));
                while (!lines.next().contains("followed-" + kind)) {}
            }

            String head =
                    "PUT %smissing HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000000\r\n\r\n".formatted(BLOB);
            upload.getOutputStream().write(head.getBytes(US_ASCII));
            assertThat(new BufferedReader(new InputStreamReader(upload.getInputStream(), US_ASCII)).readLine())
                    .as("the server's refusal, before any of the body is sent")
                    .contains("404");
        }
    }

    @ParameterizedTest
    @EnumSource
    void repeatsOnlyWhatIsSafeWhenAnAnswerIsLost(Balancer.Kind kind) throws Exception {
        assertThat(deliveries(kind, 200, proxy -> HttpRequest.newBuilder(proxy.url(GRAPH + "schema"))))
                .isEqualTo(2);
        assertThat(deliveries(kind, 200, proxy -> post(proxy, "query", READ))).isEqualTo(2);
        assertThat(deliveries(kind, 200, proxy -> insert(proxy, "keyed").header("Idempotency-Key", kind.name())))
                .isEqualTo(2);

        assertThat(deliveries(kind, 502, proxy -> insert(proxy, "bare"))).isEqualTo(1);
        assertThat(deliveries(kind, 502, proxy -> post(proxy, "queries/query", "{}")))
                .isEqualTo(1);
        assertThat(deliveries(
                        kind,
                        502,
                        proxy ->
                                HttpRequest.newBuilder(proxy.url(BLOB + "bare")).PUT(BodyPublishers.noBody())))
                .isEqualTo(1);
        assertThat(deliveries(
                        kind,
                        502,
                        proxy ->
                                HttpRequest.newBuilder(proxy.url(BLOB + "bare")).DELETE()))
                .isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource
    void aWriteGoesAroundAReplicaThatIsGone(Balancer.Kind kind) throws Exception {
        try (Balancer proxy = kind.start(folder, List.of(Ports.free(), server.port(), Ports.free()))) {
            for (int i = 0; i < 4; i++) {
                assertThat(send(insert(proxy, "around")).statusCode()).isEqualTo(200);
            }
        }
    }

    @Test
    void haproxyAvoidsWhatIsNotReadyUnlessNothingIs() throws Exception {
        try (Server loading = Server.listen(config(List.of()), Monitoring.NONE, null, 1);
                var ready = new FaultProxy(server.port());
                Balancer proxy =
                        Balancer.Kind.HAPROXY.start(folder, List.of(loading.port(), ready.port(), loading.port()))) {
            proxy.awaitVerdict("ready/one", false);
            proxy.awaitVerdict("ready/three", false);
            for (int i = 0; i < 3; i++) {
                assertThat(send(insert(proxy, "avoided")).statusCode()).isEqualTo(200);
            }

            ready.cut();
            proxy.awaitVerdict("ready/two", false);
            assertThat(send(insert(proxy, "explained")).body()).contains("still opening its graphs");
        }
    }

    /** How often a request reaches the server, if its first answer is lost. */
    private static int deliveries(Balancer.Kind kind, int status, Function<Balancer, HttpRequest.Builder> request)
            throws Exception {
        String id = UUID.randomUUID().toString();
        var seen = new AtomicInteger();
        try (var lossy = new FaultProxy(server.port());
                Balancer proxy = before(kind, lossy.port())) {
            lossy.always(
                    sent -> sent.header("X-Request-Id").equals(id) && seen.incrementAndGet() == 1,
                    new FaultProxy.Fault.Cut(0));
            assertThat(send(request.apply(proxy).header("X-Request-Id", id)).statusCode())
                    .as(proxy.log())
                    .isEqualTo(status);
        }
        return seen.get();
    }

    private static Balancer before(Balancer.Kind kind, int port) throws IOException, InterruptedException {
        return kind.start(folder, Collections.nCopies(3, port));
    }

    private static HttpRequest.Builder insert(Balancer proxy, String name) {
        return post(proxy, "mutate", "{\"query\": \"query q() { insert File { name: \\\"%s\\\" } }\"}".formatted(name));
    }

    private static HttpRequest.Builder post(Balancer proxy, String route, String json) {
        return HttpRequest.newBuilder(proxy.url(GRAPH + route))
                .header("Content-Type", "application/json")
                .POST(BodyPublishers.ofString(json));
    }

    private static HttpResponse<String> send(HttpRequest.Builder request) throws IOException, InterruptedException {
        return HTTP.send(request.build(), BodyHandlers.ofString());
    }

    private static ServerConfig config(List<ServedGraph> graphs) {
        return new ServerConfig("127.0.0.1", 0, Credentials.NONE, graphs, Limits.defaults(), Exposure.DEFAULT);
    }
}
