package omnigraph.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static omnigraph.cli.Omnigraph.JSON;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import omnigraph.cli.Omnigraph.Result;
import omnigraph.cli.Omnigraph.Server;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The {@code load csv} statement, and the bases that {@code mutate} and {@code serve} allow it. */
class LoadCsvTest {
    private static final String DOCKS = "code,slots\nnorth,12\nsouth,\n";

    @TempDir
    Path folder;

    private Omnigraph cli;

    @BeforeEach
    void init() throws Exception {
        cli = new Omnigraph(folder);
        cli.init("g.omni", "node Dock { code: String @key  slots: I32? }");
    }

    @Test
    void aCommandReadsFilesButAServerNever() throws Exception {
        Path data = Files.createDirectory(folder.resolve("data"));
        String load = statement(
                Files.writeString(data.resolve("d.csv"), DOCKS).toUri().toString());

        Result refused = cli.run("mutate", "--target", "g.omni", "-e", load);
        assertThat(refused.exitCode()).isOne();
        assertThat(refused.err()).contains("--allow-base");
        assertThat(cli.run("mutate", "--target", "g.omni", "-e", load, "--allow-base", data.toUri())
                        .ok())
                .startsWith("affected 2 nodes and 0 edges");

        Result served =
                cli.run("serve", "g.omni", "--bind", "127.0.0.1:0", "--unauthenticated", "--allow-base", data.toUri());
        assertThat(served.exitCode()).isOne();
        assertThat(served.err()).contains("a server cannot allow file://");
    }

    @Test
    void aServerReadsFromItsBasesAndAdmitsThatAsALoad() throws Exception {
        HttpServer source = HttpServer.create(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/in/d.csv", exchange -> {
                    exchange.sendResponseHeaders(200, 0);
                    exchange.getResponseBody().write(DOCKS.getBytes(UTF_8));
                    exchange.close();
                });
        source.start();
        String base = "http://127.0.0.1:" + source.getAddress().getPort() + "/in";
        cli.env("OMNIGRAPH_WRITE_INFLIGHT_MAX", "0");
        try (Server server =
                cli.serve("g.omni", "--unauthenticated", "--allow-base", base + "2", "--allow-base", base)) {
            assertThat(load(server, base + "/d.csv").body()).contains("\"affected_nodes\":2");
            assertThat(server.rows("g", "match { $d: Dock } return { $d.code }"))
                    .hasSize(2);
            assertThat(load(server, base + "side/d.csv").statusCode()).isEqualTo(400);

            HttpResponse<String> missing = load(server, base + "/none.csv");
            assertThat(missing.statusCode()).isEqualTo(424);
            assertThat(JSON.readTree(missing.body()).get("external_blob_source"))
                    .isEqualTo(
                            JSON.valueToTree(Map.of("uri", base + "/none.csv", "reason", "the server answered 404")));
        } finally {
            source.stop(0);
        }
    }

    private static HttpResponse<String> load(Server server, String uri) throws Exception {
        return server.send(
                "/graphs/g/mutate", "application/json", JSON.writeValueAsString(Map.of("query", statement(uri))));
    }

    private static String statement(String uri) {
        return "load csv \"" + uri + "\" into node:Dock mode append header";
    }
}
