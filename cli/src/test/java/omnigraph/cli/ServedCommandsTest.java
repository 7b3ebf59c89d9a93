package omnigraph.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import omnigraph.cli.http.Endpoint;
import omnigraph.compiler.error.GraphException;
import omnigraph.storage.Ports;
import omnigraph.storage.Programs;
import omnigraph.storage.cloud.FaultProxy;
import omnigraph.storage.cloud.FaultProxy.Fault;
import omnigraph.storage.log.CommitLog;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What only a command that speaks to a server can meet. */
class ServedCommandsTest extends HallFixture {
    private static final String ALL = "query q() { match { $s: Seat } return { $s.code } }";

    @Override
    List<String> graphs() {
        return List.of("hall", "large", "feed");
    }

    @BeforeAll
    void fillTheLargeHall() {
        String codes =
                IntStream.range(0, 40_000).mapToObj("seat-%d\n"::formatted).collect(joining("", "code\n", ""));
        cli.run(input(codes), "load", served("large"), "--data", "-", "--type", "Seat", "--mode", "append")
                .ok();
    }

    @Test
    void theTokenDecidesWhatIsAllowed() throws IOException {
        var hall = List.of("--target", url(), "--graph", "hall");
        assertThat(as("bob").run("access", hall).ok()).contains("actor: bob", "on main: read\n");
        assertThat(as("bob").run("graphs", "list", "--target", url()).ok()).contains("hall\n");
        assertThat(cli.run("graphs", "list", "--catalog", "--target", url()).ok())
                .contains("hall  ready\n");
        assertRefused(as("bob").run("graphs", "list", "--catalog", "--target", url(), "--json"), 1, "forbidden");
        assertRefused(as("eve").run("snapshot", hall, "--json"), 1, "unauthorized");
        assertRefused(as("bob").run("--as", "ann", "--quiet", "snapshot", hall, "--json"), 4, "actor_mismatch");

        var unread = input("never sent");
        assertRefused(as("bob").run(unread, "load", hall, "--data", "-", "--mode", "merge", "--json"), 1, "forbidden");
        assertThat(unread.available()).isEqualTo(10);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            with --graph | snapshot --target URL
            needs --yes | branch delete b --target URL --graph hall
            needs --yes | load --data - --mode overwrite --target URL --graph hall
            --write-mode does not apply | mutate add --write-mode single --target URL --graph hall
            --if-commit does not apply | branch create b --if-commit C --target URL --graph hall
            --set does not apply | query seats --set query_memory_bytes=9 --target URL --graph hall
            needs the storage | cleanup --keep 1 --target URL --graph hall
            needs the storage | cluster observe --target URL
            Unknown option | cluster status --target URL --graph hall
            from 1 to 3600 | cluster apply --timeout 3601 --target URL
            goes with --wait | cluster apply --no-wait --timeout 5 --target URL
            only to a server | optimize --no-wait --target ./hall.omni
            only to a server | graphs list --catalog --target ./halls
            policy explain | access --target ./hall.omni
            """)
    void aMisuseSendsNothing(String advice, String command) throws IOException {
        try (var proxy = new FaultProxy(server.port())) {
            var result =
                    cli.run(List.of(command.replace("URL", url(proxy.port())).split(" ", -1)));
            assertThat(result.err()).contains(advice);
            assertThat(result.exitCode()).isEqualTo(64);
            assertThat(proxy.requests()).isZero();
        }
    }

    @Test
    void aWriteWhoseAnswerIsLostIsUnknownAndIsNotSentAgain() throws IOException {
        for (Fault fault : List.of(new Fault.Cut(0), new Fault.Cut(200), new Fault.Reply(502, "BadGateway", true))) {
            try (var proxy = new FaultProxy(server.port())) {
                proxy.inject(1, _ -> true, fault);
                String before = cli.run("commit", "list", served("hall")).ok();
                var add = List.of(
                        "mutate",
                        "add",
                        "--params",
                        "{\"code\": \"%s\"}".formatted(fault),
                        "--idempotency-key",
                        fault,
                        "--json");
                assertRefused(cli.run(add, through(proxy, "hall")), 2, "outcome_unknown");
                assertThat(proxy.requests()).isEqualTo(1);

                cli.run(add, through(proxy, "hall")).ok();
                assertThat(cli.run("commit", "list", served("hall")).ok())
                        .hasLineCount((int) before.lines().count() + 1);
            }
        }
    }

    @Test
    void whatCannotHaveChangedAnythingMayBeTriedAgain() throws IOException {
        assertRefused(
                cli.run("mutate", "add", "--target", url(Ports.free()), "--graph", "hall", "--json"),
                75,
                "service_unavailable");
        try (var proxy = new FaultProxy(server.port())) {
            proxy.inject(1, _ -> true, new Fault.Drop());
            assertRefused(cli.run("snapshot", through(proxy, "hall"), "--json"), 75, "service_unavailable");
            assertThat(proxy.requests()).isEqualTo(1);

            proxy.always(_ -> true, new Fault.Reply(307, "Elsewhere", false));
            assertThat(cli.run("mutate", "add", through(proxy, "hall")).err()).contains("redirects are not followed");
        }
    }

    @Test
    void aSilentServerIsGivenUp() throws IOException {
        try (var proxy = new FaultProxy(server.port())) {
            proxy.always(_ -> true, new Fault.Hang());
            var impatient =
                    new InProcess(Map.of("OMNIGRAPH_SERVER_TIMEOUT_SECONDS", "1", "OMNIGRAPH_HOME", folder.toString()));
            assertRefused(impatient.run("mutate", "add", through(proxy, "hall"), "--json"), 2, "outcome_unknown");
        }
    }

    @Test
    void aCutAnswerNeverLooksWhole() throws IOException {
        Path file = Files.writeString(folder.resolve("export.jsonl"), "as it was");
        try (var proxy = new FaultProxy(server.port())) {
            proxy.always(_ -> true, new Fault.Cut(300_000));
            for (List<?> command : List.of(
                    List.of("query", "-e", ALL),
                    List.of("query", "-e", ALL, "--json"),
                    List.of("export"),
                    List.of("export", "--out", file),
                    List.of("changes", "poll", "--start", "beginning"),
                    List.of("changes", "baseline", "--out", file))) {
                var result = cli.run(command, through(proxy, "large"));
                assertThat(result.exitCode()).as("%s", command).isEqualTo(1);
                assertThat(result.err()).contains("cut short");
                assertThat(result.out()).doesNotContain(" rows)", "row_count", "cursor");
            }
        }
        assertThat(file).hasContent("as it was");

        assertThat(cli.run("changes", "baseline", "--out", file, served("large"))
                        .ok())
                .startsWith("cursor ");
        assertThat(file).hasContent(cli.run("export", served("large")).ok());
    }

    @Test
    void printsAnArrowStreamEitherWay() throws IOException {
        for (List<String> target : List.of(served("large"), direct("large"))) {
            var stream = new ByteArrayOutputStream();
            cli.run(InputStream.nullInputStream(), stream, "query", "seats", "--format", "arrow", target)
                    .ok();
            long rows = 0;
            try (var memory = new RootAllocator();
                    var reader = new ArrowStreamReader(new ByteArrayInputStream(stream.toByteArray()), memory)) {
                while (reader.loadNextBatch()) {
                    rows += reader.getVectorSchemaRoot().getVector("code").getValueCount();
                }
            }
            assertThat(rows).isEqualTo(40_000);
        }
    }

    @Test
    void anUploadThatIsRefusedOnTheWayEndsWithTheReason() throws IOException {
        var endless = new InputStream() {
            @Override
            public int read() {
                return 0;
            }

            @Override
            public int read(byte[] bytes, int offset, int length) {
                return length;
            }
        };
        cli.run("mutate", "add", "--params", "{\"code\": \"wide\"}", served("feed"))
                .ok();
        assertRefused(
                cli.run(endless, "blob", "put", "node", "Seat", "wide", "view", served("feed"), "--json"),
                1,
                "payload_too_large");
    }

    @Test
    void anInputThatFailsIsNotLoadedInPart() {
        var failing = new SequenceInputStream(input("code\nfirst-half\n"), new InputStream() {
            @Override
            public int read() throws IOException {
                return read(new byte[1], 0, 1);
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                throw new IOException("bad sector");
            }
        });
        var result = cli.run(failing, "load", served("feed"), "--data", "-", "--type", "Seat", "--mode", "append");
        assertThat(result.err()).contains("bad sector");
        assertThat(result.exitCode()).isEqualTo(1);
        // It would collide with that load, were that to commit late.
        cli.run(
                        input("code\nfirst-half\n"),
                        "load",
                        served("feed"),
                        "--data",
                        "-",
                        "--type",
                        "Seat",
                        "--mode",
                        "append")
                .ok();
    }

    @Test
    void aLiveFeedPrintsTheLinesOfALocalOneUntilItsBranchIsDeleted() throws IOException {
        cli.run("branch", "create", "watched", served("feed")).ok();
        cli.run("mutate", "add", "--params", "{\"code\": \"new\\nline\"}", "--branch", "watched", served("feed"))
                .ok();
        var follow = List.of("changes", "poll", "--follow", "--start", "beginning", "--branch", "watched", "--json");
        var local = new UntilCaughtUp(() -> {
            throw new IllegalStateException("enough");
        });
        cli.run(InputStream.nullInputStream(), local, follow, direct("feed"));

        var served = new UntilCaughtUp(() ->
                cli.run("branch", "delete", "watched", "--yes", served("feed")).ok());
        var result = cli.run(InputStream.nullInputStream(), served, follow, served("feed"));
        assertThat(served.toString(UTF_8)).contains("{\"event\":\"block\"", "new\\nline");
        assertThat(served.toString(UTF_8).lines().map(String::strip))
                .containsExactlyElementsOf(
                        local.toString(UTF_8).lines().map(String::strip).toList());
        assertThat(result.err()).contains("the branch was deleted");
        assertThat(result.exitCode()).isEqualTo(1);
    }

    private static final class UntilCaughtUp extends ByteArrayOutputStream {
        private final Runnable then;

        UntilCaughtUp(Runnable then) {
            this.then = then;
        }

        @Override
        public synchronized void write(byte[] bytes, int offset, int length) {
            super.write(bytes, offset, length);
            if (toString(UTF_8).matches("(?s).*caught_up.*\n")) {
                then.run();
            }
        }
    }

    @Test
    void deploysAndWaitsOrStopsWaiting() throws IOException {
        var cluster = List.of("--config", config, "--target", url());
        declare(List.of("hall", "large", "feed", "annex"));
        assertThat(cli.run("cluster", "plan", cluster).ok())
                .contains("create graph.annex")
                .isEqualTo(cli.run("cluster", "plan", "--config", config, "--target", storage)
                        .ok());
        assertRefused(as("bob").run("cluster", "apply", cluster, "--json"), 1, "forbidden");

        // While this test has the lock of its log, nobody can create the graph.
        var id = new AtomicReference<String>();
        try (CommitLog annex = CommitLog.local(storage.resolve("graphs/annex.omni"))) {
            annex.holdingOffRivals(() -> {
                var expired = cli.run("cluster", "apply", cluster, "--timeout", "1");
                assertThat(expired.exitCode()).as(expired.err()).isEqualTo(5);
                id.set(expired.out().replaceFirst("(?s)deployment (.*): outstanding\n", "$1"));
                assertThat(expired.err()).contains("deployment " + id);
                assertThat(cli.run("cluster", "apply", cluster, "--deployment-id", id, "--no-wait")
                                .ok())
                        .isEqualTo(expired.out());
                assertThat(cli.run("cluster", "status", "--target", url()).ok()).contains("outstanding: " + id);
                assertThat(cli.run("cluster", "apply", cluster).exitCode()).isEqualTo(75);
                return null;
            });
        }
        try (var proxy = new FaultProxy(server.port())) {
            assertThat(cli.run("cluster", "status", "--target", url(proxy.port()), "--deployment-id", id, "--wait")
                            .ok())
                    .contains("annex: applied", "complete")
                    .isEqualTo(cli.run("cluster", "status", "--target", storage, "--deployment-id", id)
                            .ok());

            declare(graphs());
            assertThat(cli.run("cluster", "apply", cluster).err()).contains("--allow-data-loss");
            // A look that fails does not end the wait.
            proxy.inject(1, request -> request.target().startsWith("/cluster/deployments/"), new Fault.Drop());
            assertThat(cli.run(
                                    "cluster",
                                    "apply",
                                    "--config",
                                    config,
                                    "--target",
                                    url(proxy.port()),
                                    "--allow-data-loss")
                            .ok())
                    .contains("annex: deleted");
        }
    }

    @Test
    void speaksTlsOnlyToATrustedServerOfThatName() throws Exception {
        var process = new Omnigraph(folder);
        String request =
                "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=hall -addext subjectAltName=IP:127.0.0.1";
        process.exec(List.of((Programs.require("openssl") + " " + request).split(" ", -1)))
                .finish()
                .ok();
        var trusted = KeyStore.getInstance("PKCS12");
        trusted.load(null, null);
        try (var pem = Files.newInputStream(folder.resolve("cert.pem"));
                var out = Files.newOutputStream(folder.resolve("trusted.p12"))) {
            trusted.setCertificateEntry(
                    "hall", CertificateFactory.getInstance("X.509").generateCertificate(pem));
            trusted.store(out, "dummy".toCharArray());
        }
        cli.run("init", folder.resolve("safe.omni"), "--schema", config.resolve("hall.pg"))
                .ok();
        try (var secure =
                process.serve("safe.omni", "--unauthenticated", "--tls-cert", "cert.pem", "--tls-key", "key.pem")) {
            String url = "https://" + secure.address();
            assertRefused(cli.run("snapshot", "--target", url, "--graph", "safe", "--json"), 1, "bad_request");

            process.jvmOptions("-Djavax.net.ssl.trustStore=trusted.p12", "-Djavax.net.ssl.trustStorePassword=dummy");
            Files.writeString(folder.resolve("one.csv"), "code\na\n");
            assertThat(process.run(
                                    "load",
                                    "--target",
                                    url,
                                    "--graph",
                                    "safe",
                                    "--data",
                                    "one.csv",
                                    "--type",
                                    "Seat",
                                    "--mode",
                                    "append")
                            .ok())
                    .contains("loaded 1 node");
            assertThat(process.run("snapshot", "--target", url.replace("127.0.0.1", "localhost"), "--graph", "safe")
                            .err())
                    .contains("cannot connect", "localhost")
                    .containsPattern("match|alternative");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"http://graphs.example", "http://127.0.0.1.example", "https://ann:secret@graphs.example"})
    void anUnsafeUrlIsRefusedAsItIsRead(String url) {
        assertThatThrownBy(() -> Endpoint.parse(url))
                .isInstanceOf(GraphException.class)
                .hasMessageNotContaining("secret");
    }

    @Test
    void aClusterNeedsItsGraphNamed() {
        assertThat(cli.run("snapshot", "--target", storage).err()).contains("is a cluster", "feed, hall, large");
        assertThat(cli.run("snapshot", "--target", storage, "--graph", "../graphs/hall")
                        .err())
                .contains("has no graph");
        assertThat(cli.run("graphs", "list", "--target", storage).ok()).isEqualTo("feed\nhall\nlarge\n");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void loadsNoNativeLibraryAndLeavesAClosedPipeQuietly() throws IOException, InterruptedException {
        Path log = folder.resolve("libraries.log");
        var process =
                new Omnigraph(folder).env("OMNIGRAPH_BEARER_TOKEN", "ann").jvmOptions("-Xlog:library=info:file=" + log);
        for (String command : List.of("query seats --graph large --format csv", "cluster plan --config config")) {
            try (var running = process.start((Object[]) (command + " --quiet --target " + url()).split(" ", -1))) {
                assertThat(running.process().inputReader().readLine()).isNotEmpty();
                running.process().getInputStream().close();
                assertThat(running.exitCode()).isZero();
                assertThat(running.errors()).isEmptyFile();
            }
            assertThat(Files.readAllLines(log))
                    .filteredOn(line -> line.contains("Loaded library"))
                    .isNotEmpty()
                    .allMatch(line -> line.contains(System.getProperty("java.home")));
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void asksOnATerminalBeforeDeleting() throws IOException, InterruptedException {
        cli.run("branch", "create", "doomed", served("hall")).ok();
        var process = new Omnigraph(folder).env("OMNIGRAPH_BEARER_TOKEN", "ann");
        String command = process.command("branch", "delete", "doomed", "--target", url(), "--graph", "hall").stream()
                .collect(joining("' '", "'", "'"));
        for (String answer : List.of("", "yes")) {
            try (var running =
                    process.exec(List.of(Programs.require("script").toString(), "-qec", command, "/dev/null"))) {
                running.process().outputWriter().append(answer).append('\n').flush();
                assertThat(running.exitCode()).isEqualTo(answer.isEmpty() ? 1 : 0);
                assertThat(running.process().inputReader().readAllAsString())
                        .contains("delete the branch doomed", "[y/N]");
            }
            assertThat(cli.run("branch", "list", served("hall")).ok().contains("doomed"))
                    .isEqualTo(answer.isEmpty());
        }
    }
}
