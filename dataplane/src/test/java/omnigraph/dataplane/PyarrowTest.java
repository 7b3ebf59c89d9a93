package omnigraph.dataplane;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import omnigraph.admission.Limits;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.policy.Policy;
import omnigraph.storage.Programs;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class PyarrowTest {
    private static final Path ROOT = Path.of(System.getProperty("project.root"));

    @TempDir
    Path folder;

    private Path python;

    @BeforeEach
    void findPyarrow() {
        python = Programs.requirePython("pyarrow.flight");
    }

    @Test
    void theExampleOfTheManualPrintsWhatTheManualSays() throws Exception {
        String page = Files.readString(ROOT.resolve("docs/flight.md"));
        var policy = Policy.parse(TestServer.POLICY.replace("[change]", "[change, export]"), "policy.yaml");
        try (Graph graph = Graph.create(folder.resolve("bikes.omni"), block(page, "pg"), GraphOptions.defaults());
                Server server = Server.start(new ServerConfig(
                        "127.0.0.1",
                        0,
                        TestServer.TOKENS,
                        List.of(new ServedGraph("bikes", graph, policy)),
                        Limits.defaults(),
                        FlightTest.WITH_FLIGHT))) {
            assertThat(run(block(page, "python"), server)).isEqualTo(block(page, "text"));
        }
    }

    @Test
    void everyTypeAndEncodingLoadsAndReadsBack() throws Exception {
        try (Graph graph = Specimens.create(folder);
                Server server = TestServer.start(graph, Credentials.NONE, Limits.defaults(), FlightTest.WITH_FLIGHT)) {
            assertThat(run(Files.readString(ROOT.resolve("dataplane/src/test/resources/specimens.py")), server))
                    .isEqualTo("done\n");
        }
    }

    private String run(String script, Server server) throws Exception {
        Path file = Files.writeString(folder.resolve("script.py"), script),
                output = folder.resolve("output"),
                errors = folder.resolve("errors");
        var command = new ProcessBuilder(python.toString(), file.toString())
                .redirectOutput(output.toFile())
                .redirectError(errors.toFile());
        command.environment()
                .putAll(Map.of(
                        "FLIGHT_URL",
                        "grpc://127.0.0.1:" + server.flightPort().orElseThrow(),
                        "TOKEN",
                        "writer",
                        "no_grpc_proxy",
                        "127.0.0.1"));
        Process process = command.start();
        try {
            int exitCode = process.waitFor();
            assertThat(exitCode).as(Files.readString(errors)).isZero();
            return Files.readString(output);
        } finally {
            process.destroyForcibly();
        }
    }

    private static String block(String page, String language) {
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(page)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }
}
