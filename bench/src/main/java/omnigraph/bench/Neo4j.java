package omnigraph.bench;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Neo4j Community with its files in {@code home}. It runs only in child processes, on a class path of its own. */
public record Neo4j(Path home) {
    private static final Peer PEER = new Peer("neo4j");

    /** No authentication, which favours Neo4j; a page cache that holds the graph; nothing sent off the machine. */
    private static final String CONFIG = """
            server.default_listen_address=127.0.0.1
            server.memory.pagecache.size=2g
            dbms.security.auth_enabled=false
            dbms.usage_report.enabled=false
            dbms.fleet_manager.enabled=false
            server.fleet_discovery.enabled=false
            server.bolt.telemetry.enabled=false
            """;

    /** The heap, and the options of Neo4j's own distribution that bear on speed. */
    private static final List<String> JVM_OPTIONS = List.of(
            "-Xms3g",
            "-Xmx3g",
            "-XX:+UseG1GC",
            // As our launcher has, where the system offers them.
            "-XX:+IgnoreUnrecognizedVMOptions",
            "-XX:+UseTransparentHugePages",
            "-XX:+UnlockExperimentalVMOptions",
            "-XX:+TrustFinalNonStaticFields",
            "-Dio.netty.tryReflectionSetAccessible=true",
            "--add-opens=java.base/java.nio=ALL-UNNAMED",
            "--add-opens=java.base/java.io=ALL-UNNAMED",
            "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
            "--enable-native-access=ALL-UNNAMED",
            "--sun-misc-unsafe-memory-access=allow");

    public record Server(Child process, URI queryApi) implements AutoCloseable {
        @Override
        public void close() {
            process.close();
        }
    }

    /** Runs the offline importer on files with its CSV headers. */
    public void importCsv(String label, Path nodes, String type, Path relationships)
            throws IOException, InterruptedException {
        Child.run(
                "neo4j-import",
                java(
                        "",
                        "org.neo4j.cli.AdminTool",
                        "database",
                        "import",
                        "full",
                        "neo4j",
                        "--report-file=" + home.resolve("import.report"),
                        "--nodes=" + label + "=" + nodes,
                        "--relationships=" + type + "=" + relationships));
    }

    public Server startServer() throws IOException, InterruptedException {
        int port = Workspace.freePort();
        // The query API talks to Bolt inside the process, and fails without it.
        ProcessBuilder server = java(
                """
            server.http.enabled=true
            server.http.listen_address=127.0.0.1:%s
            server.bolt.enabled=true
            server.bolt.listen_address=127.0.0.1:0
            """.formatted(port),
                "org.neo4j.server.Neo4jCommunity",
                "--home-dir=" + home,
                "--config-dir=" + home.resolve("conf"));
        return new Server(
                Child.listening("neo4j", server, port), URI.create("http://127.0.0.1:" + port + "/db/neo4j/query/v2"));
    }

    /** The command that runs a source file of bench/peers/neo4j, which may use this harness's classes. */
    public ProcessBuilder program(String file) throws IOException, InterruptedException {
        return java("", PEER.program(file), home.toString());
    }

    private ProcessBuilder java(String moreConfig, String... mainAndArgs) throws IOException, InterruptedException {
        Path conf = Files.createDirectories(home.resolve("conf"));
        Files.writeString(conf.resolve("neo4j.conf"), CONFIG + moreConfig);
        var options = new ArrayList<>(JVM_OPTIONS);
        // With this in place of DNS, it cannot look up any other host.
        options.add("-Djdk.net.hosts.file=" + Files.writeString(conf.resolve("hosts"), "127.0.0.1 localhost\n"));
        ProcessBuilder builder = PEER.java(options, List.of(mainAndArgs));
        builder.environment().put("NEO4J_HOME", home.toString());
        builder.environment().put("NEO4J_CONF", conf.toString());
        return builder;
    }
}
