package omnigraph.dataplane;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import omnigraph.admission.Limits;
import omnigraph.storage.Programs;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The protocol's own suite. Its other scenarios need fixtures of its own, or features that the server does not declare. */
class McpConformanceTest extends ServerFixture {
    @ParameterizedTest
    @ValueSource(strings = {"server-initialize", "ping", "tools-list", "resources-list", "dns-rebinding-protection"})
    void passes(String scenario, @TempDir Path folder) throws Exception {
        String suite = Programs.require("conformance").toString();
        // The suite cannot send a token.
        var none = Credentials.fromEnvironment(Map.of(), true, null);
        Server open = closing(TestServer.start(graph, none, Limits.defaults(), Exposure.DEFAULT));
        String url = "http://127.0.0.1:" + open.port() + "/mcp";
        Path report = folder.resolve("report");

        Process run = new ProcessBuilder(suite, "server", "--url", url, "--scenario", scenario)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(report.toFile())
                .start();
        closing(run::destroyForcibly);

        int exitCode = run.waitFor();
        assertThat(report).content().containsPattern("Passed: ([1-9])/\\1, 0 failed, 0 warnings");
        assertThat(exitCode).isZero();
    }
}
