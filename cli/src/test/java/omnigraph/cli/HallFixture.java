package omnigraph.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import omnigraph.admission.Limits;
import omnigraph.cluster.Fleet;
import omnigraph.dataplane.Credentials;
import omnigraph.dataplane.Exposure;
import omnigraph.dataplane.Server;
import omnigraph.dataplane.ServerConfig;
import omnigraph.graph.GraphOptions;
import omnigraph.storage.Root;
import omnigraph.storage.cloud.FaultProxy;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A cluster of concert halls, all empty at first, and a server on it in this process. Each token is its actor's name. */
@Timeout(120)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class HallFixture {
    static final String SCHEMA = """
            node Seat { code: String @key  holder: String?  price: F32?  view: Blob?  @unique(holder) }
            edge Beside: Seat -> Seat { gap: I32? }
            """;
    static final String QUERIES = """
            query seats($above: F32?) { match { $s: Seat } return { $s.code as code } order { $s.code } }
            query add($code: String) { insert Seat { code: $code } }
            """;
    private static final String POLICY = """
            version: 1
            groups: {staff: [ann], guests: [bob]}
            rules:
              - id: run
                allow:
                  actors: {group: staff}
                  actions: [read, export, change, invoke_query, schema_apply, maintain, branch_create, branch_delete,
                            branch_merge, commit_publish, commit_drop]
              - {id: look, allow: {actors: {group: guests}, actions: [read]}}
            """;
    private static final String OWN_POLICY = """
            version: 1
            groups: {staff: [ann]}
            rules:
              - {id: deploy, allow: {actors: {group: staff}, actions: [config_manage]}}
              - {id: list, allow: {actors: {group: staff}, actions: [graph_list]}}
            """;

    Path folder, config, storage;
    Server server;
    InProcess cli;
    private Fleet fleet;

    abstract List<String> graphs();

    @BeforeAll
    void deployAndServe(@TempDir Path shared) throws IOException {
        folder = shared;
        config = Files.createDirectory(folder.resolve("config"));
        storage = folder.resolve("storage");
        cli = as("ann");
        Files.writeString(config.resolve("hall.pg"), SCHEMA);
        Files.writeString(config.resolve("hall.gq"), QUERIES);
        Files.writeString(config.resolve("hall.yaml"), POLICY);
        Files.writeString(config.resolve("own.yaml"), OWN_POLICY);
        declare(graphs());
        cli.run("cluster", "apply", "--config", config, "--target", storage).ok();
        fleet = Fleet.open(Root.of(storage), GraphOptions.defaults(), new Fleet.Terms(false, true, true));
        var credentials = Credentials.tokens(Map.of("ann", "ann", "bob", "bob"));
        server = Server.start(
                new ServerConfig(
                        "127.0.0.1",
                        0,
                        credentials,
                        List.of(),
                        Limits.fromEnvironment(Map.of("OMNIGRAPH_BLOB_MAX_BYTES", "5000000")),
                        Exposure.DEFAULT),
                fleet);
    }

    @AfterAll
    void stop() {
        server.close();
        fleet.close();
    }

    void declare(List<String> ids) throws IOException {
        String graph = ": {schema: hall.pg, queries: [hall.gq]}";
        Files.writeString(config.resolve("cluster.yaml"), """
                version: 1
                graphs: {%s}
                policies:
                  halls: {file: hall.yaml, applies_to: %s}
                  own: {file: own.yaml, applies_to: [cluster]}
                """.formatted(
                        ids.stream().map(id -> id + graph).collect(joining(", ")), ids));
    }

    InProcess as(String token) {
        return new InProcess(Map.of(
                "OMNIGRAPH_BEARER_TOKEN",
                token,
                "OMNIGRAPH_HOME",
                folder.resolve("home").toString()));
    }

    String url() {
        return url(server.port());
    }

    static String url(int port) {
        return "http://127.0.0.1:" + port;
    }

    List<String> served(String graph) {
        return List.of("--target", url(), "--graph", graph, "--as", "ann");
    }

    List<String> direct(String graph) {
        return List.of("--target", storage.toString(), "--graph", graph, "--as", "ann");
    }

    static List<String> through(FaultProxy proxy, String graph) {
        return List.of("--target", url(proxy.port()), "--graph", graph);
    }

    static void assertRefused(Omnigraph.Result result, int exitCode, String code) throws IOException {
        assertThat(result.exitCode()).as(result.err()).isEqualTo(exitCode);
        assertThat(result.json().get("code").asText()).isEqualTo(code);
    }

    /** Without what differs between two graphs that had the same writes. */
    static String masked(String output) {
        return output.replaceAll("\\b[0-9A-HJKMNP-TV-Z]{26}\\b", "ID")
                .replaceAll("\\d{4}-\\d\\d-\\d\\dT[\\d:]+Z|\\b\\d{16,}\\b|(?<=\"duration_ms\":)\\d+", "0")
                .replaceAll("(\"(?:uri|graph|\\w*cursor|next_page_token)\":\"|cursor |--page-token )[\\w/.:=-]+", "$1")
                .replaceAll("\"[0-9a-f]{32}\\\\?\"", "ETAG");
    }

    static InputStream input(String text) {
        return new ByteArrayInputStream(text.getBytes(UTF_8));
    }
}
