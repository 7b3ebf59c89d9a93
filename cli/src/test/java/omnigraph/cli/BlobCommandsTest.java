package omnigraph.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import omnigraph.admission.Limits;
import omnigraph.dataplane.Credentials;
import omnigraph.dataplane.Exposure;
import omnigraph.dataplane.ServedGraph;
import omnigraph.dataplane.Server;
import omnigraph.dataplane.ServerConfig;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.storage.cloud.FaultProxy;
import omnigraph.storage.cloud.FaultProxy.Fault;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BlobCommandsTest extends HallFixture {
    private static final List<String> CELL = List.of("node", "Seat", "a", "view");
    private static final int CUT_AT = 1 << 20;

    private final Random random = new Random(9);
    private byte[] value;
    private Path saved, part;

    @Override
    List<String> graphs() {
        return List.of("hall");
    }

    @BeforeEach
    void putAValue(@TempDir Path downloads) throws IOException {
        saved = downloads.resolve("view.bin");
        part = downloads.resolve("view.bin.omnigraph-part");
        cli.run("mutate", "add", "--params", "{\"code\": \"a\"}", served("hall"))
                .ok();
        put(3 << 20);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCutDownloadResumesWhereItStopped(boolean isServed) throws IOException {
        Files.writeString(saved, "as it was");
        cutADownload();
        assertThat(saved).hasContent("as it was");

        assertThat(finishes(isServed)).contains("resuming after 1023.");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aValueThatHasChangedIsFetchedAnew(boolean isServed) throws IOException {
        cutADownload();
        put(isServed ? 1000 : 2 << 20);

        assertThat(finishes(isServed)).doesNotContain("resuming");
    }

    @Test
    void aPartThatIsWholeIsOnlyChecked() throws IOException {
        cutADownload();
        Files.write(part, value);

        assertThat(finishes(true)).contains("resuming after 3.0 MiB");
    }

    @ParameterizedTest
    @ValueSource(ints = {5000, 4 << 20})
    void aPartThatIsNotTheValuesStartIsDiscarded(int length) throws IOException {
        cutADownload();
        Files.write(part, new byte[length]);

        assertThat(get(served("hall")).exitCode()).isEqualTo(1);
        assertThat(saved.getParent()).isEmptyDirectory();
        finishes(true);
    }

    @Test
    void aProxyThatIgnoresRangesCannotSpoilAFile() throws IOException {
        cutADownload();
        try (var proxy = new FaultProxy(server.port())) {
            proxy.always(_ -> true, new Fault.Strip(List.of("Range")));
            get(through(proxy, "hall")).ok();
            assertThat(cli.run("blob", "get", CELL, "--offset", 5, through(proxy, "hall"))
                            .err())
                    .contains("alters the header Range");
        }
        assertThat(saved).hasBinaryContent(value);
    }

    @Test
    void aRangeIsSavedAlone() {
        cli.run("blob", "get", CELL, "--offset", 7, "--length", 600_000, "--out", saved, served("hall"))
                .ok();
        assertThat(saved).hasBinaryContent(Arrays.copyOfRange(value, 7, 600_007));
    }

    @Test
    void aPastedEtagGuardsAWrite() throws IOException {
        String etag = cli.run("blob", "stat", CELL, served("hall"), "--json")
                .json()
                .get("etag")
                .asText();
        cli.run(input("next"), "blob", "put", CELL, "--if-match", etag.replace("\"", ""), served("hall"))
                .ok();
        assertRefused(
                cli.run("blob", "clear", CELL, "--if-match", etag, served("hall"), "--json"), 4, "precondition_failed");
    }

    @Test
    void anExternalValueIsDescribedAndNeverFetched() throws IOException {
        try (var elsewhere = new FaultProxy(server.port())) {
            String uri = url(elsewhere.port()) + "/healthz";
            var plain = List.of("--target", folder.resolve("plain.omni"));
            cli.run("init", plain.getLast(), "--schema", config.resolve("hall.pg"))
                    .ok();
            String record = "{\"type\":\"Seat\",\"data\":{\"code\":\"a\",\"view\":\"%s\"}}".formatted(uri);
            cli.run(
                            input(record),
                            "load",
                            plain,
                            "--data",
                            "-",
                            "--mode",
                            "overwrite",
                            "--allow-base",
                            url(elsewhere.port()))
                    .ok();
            long probes = elsewhere.requests();
            try (Graph graph = Graph.open(folder.resolve("plain.omni"), GraphOptions.defaults());
                    var open = start(List.of(new ServedGraph("plain", graph, null)))) {
                for (List<?> target : List.of(plain, List.of("--target", url(open.port()), "--graph", "plain"))) {
                    assertThat(cli.run("blob", "stat", CELL, target).ok()).contains("external", uri);
                    assertThat(get(target).err()).contains("does not hold this Blob", uri);
                }
            }
            assertThat(elsewhere.requests()).isEqualTo(probes);
            assertThat(saved.getParent()).isEmptyDirectory();
        }
    }

    private static Server start(List<ServedGraph> graphs) {
        return Server.start(new ServerConfig(
                "127.0.0.1", 0, Credentials.NONE, graphs, Limits.fromEnvironment(Map.of()), Exposure.DEFAULT));
    }

    private void put(int length) throws IOException {
        value = new byte[length];
        random.nextBytes(value);
        cli.run("blob", "put", CELL, "--file", Files.write(folder.resolve("upload.bin"), value), served("hall"))
                .ok();
    }

    private void cutADownload() throws IOException {
        try (var proxy = new FaultProxy(server.port())) {
            proxy.always(_ -> true, new Fault.Cut(CUT_AT));
            var result = get(through(proxy, "hall"));
            assertThat(result.err()).contains("cut short", "run this again to resume");
            assertThat(result.exitCode()).isEqualTo(1);
        }
    }

    /** Returns standard error. */
    private String finishes(boolean isServed) throws IOException {
        var result = get(isServed ? served("hall") : direct("hall"));
        result.ok();
        assertThat(Files.readAllBytes(saved)).isEqualTo(value);
        assertThat(saved.getParent().toFile().list()).containsExactly("view.bin");
        return result.err();
    }

    private Omnigraph.Result get(List<?> target) {
        return cli.run("blob", "get", CELL, "--out", saved, target);
    }
}
