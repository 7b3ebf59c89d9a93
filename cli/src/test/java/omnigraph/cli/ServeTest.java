package omnigraph.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import omnigraph.cli.Omnigraph.Result;
import omnigraph.cli.Omnigraph.Server;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServeTest {
    @TempDir
    static Path folder;

    private final Omnigraph omnigraph = new Omnigraph(folder);

    @BeforeAll
    static void createGraph() throws Exception {
        new Omnigraph(folder).init("tags.omni", "node Tag { name: String @key }");
    }

    @Test
    void refusesToStartWithNeitherTokensNorOpenMode() throws Exception {
        Result result = omnigraph.run("serve", "tags.omni", "--bind", "127.0.0.1:0");
        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).contains("OMNIGRAPH_SERVER_BEARER_TOKEN", "--unauthenticated");
    }

    @ParameterizedTest
    @CsvSource({
        "--oidc-issuer, http://127.0.0.1:1, --oidc-audience",
        "--tls-cert, chain.pem, --tls-key",
        "--cors-origin, *, every web page"
    })
    void anUnsafeOrHalfGivenOptionNeverFallsBackToOpenMode(String option, String value, String advice)
            throws Exception {
        Result result =
                omnigraph.run("serve", "tags.omni", "--unauthenticated", "--bind", "127.0.0.1:0", option, value);
        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.err()).contains(advice);
    }

    @Test
    void namesATakenPort() throws Exception {
        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String address = "127.0.0.1:" + taken.getLocalPort();
            Result result = omnigraph.run("serve", "tags.omni", "--unauthenticated", "--bind", address);
            assertThat(result.exitCode()).isNotZero();
            assertThat(result.err()).contains(address).doesNotContain("\tat ");
        }
    }

    @Test
    void appliesThePolicyToTokens() throws Exception {
        Path policy = Files.writeString(folder.resolve("policy.yaml"), """
                version: 1
                groups: {readers: [reader]}
                rules:
                  - {id: read, allow: {actors: {group: readers}, actions: [read]}}
                """);
        omnigraph.env("OMNIGRAPH_SERVER_BEARER_TOKENS_JSON", "{\"reader\": \"test-token\"}");
        try (Server server = omnigraph.serve("tags.omni/", "--policy", policy)) {
            String read = "{\"query\": \"query q() { match { $t: Tag } return { $t } }\"}";
            String write = "{\"query\": \"query q() { insert Tag { name: \\\"no\\\" } }\"}";
            String[] token = {"Authorization", "Bearer test-token"};
            assertThat(server.send("/graphs/tags/query", "application/json", read)
                            .statusCode())
                    .isEqualTo(401);
            assertThat(server.send("/graphs/tags/query", "application/json", read, token)
                            .statusCode())
                    .isEqualTo(200);
            assertThat(server.send("/graphs/tags/mutate", "application/json", write, token)
                            .statusCode())
                    .isEqualTo(403);
        }
    }

    @Test
    void sigtermLetsARunningLoadFinishAndExitsZero() throws Exception {
        byte[] record = "{\"type\":\"Tag\",\"data\":{\"name\":\"late\"}}".getBytes(UTF_8);
        try (Server server = omnigraph.serve("tags.omni", "--unauthenticated");
                var socket = new Socket(
                        InetAddress.getLoopbackAddress(), server.url("/").getPort())) {
            var replies = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
            String head = """
                    POST /graphs/tags/load/ndjson HTTP/1.1
                    Host: %s
                    Content-Type: application/x-ndjson
                    Content-Length: %s
                    Expect: 100-continue

                    """.formatted(server.address(), record.length);
            socket.getOutputStream().write(head.replace("\n", "\r\n").getBytes(UTF_8));
            assertThat(replies.readLine()).contains("100 Continue");

            server.running().process().toHandle().destroy();
            while (!Files.readString(server.running().errors()).contains("stopping")) {
                assertThat(server.running().process().isAlive()).isTrue();
                Thread.sleep(10);
            }
            socket.getOutputStream().write(record);

            assertThat(replies.lines().filter(line -> line.startsWith("HTTP/")).findFirst())
                    .contains("HTTP/1.1 200 OK");
            assertThat(server.running().finish().ok()).isEmpty();
        }
        assertThat(omnigraph
                        .run("query", "--target", "tags.omni", "-e", "query q() { match { $t: Tag } return { $t } }")
                        .ok())
                .contains("late");
    }

    @Test
    void seesWhatACommandWritesBesideIt() throws Exception {
        try (Server server = omnigraph.serve("tags.omni", "--unauthenticated")) {
            String find = "match { $t: Tag { name: \"beside\" } } return { $t.name }";
            assertThat(server.rows("tags", find)).isEmpty();
            omnigraph
                    .run("mutate", "--target", "tags.omni", "-e", "query q() { insert Tag { name: \"beside\" } }")
                    .ok();
            assertThat(server.rows("tags", find)).hasSize(1);
        }
    }
}
