package omnigraph.cli.command;

import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.UnaryOperator;
import omnigraph.admission.Limits;
import omnigraph.cli.demo.DemoGraph;
import omnigraph.cli.demo.Tour;
import omnigraph.cli.output.Console;
import omnigraph.cli.server.Address;
import omnigraph.cli.server.Service;
import omnigraph.dataplane.Credentials;
import omnigraph.dataplane.Exposure;
import omnigraph.dataplane.monitor.Monitoring;
import omnigraph.policy.Policy;
import omnigraph.storage.Root;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description = {
            "Serve a small example graph on loopback, and print requests to try.",
            "It is created once, as modes.omni in $OMNIGRAPH_HOME/demo (~/.omnigraph/demo), and keeps your changes."
        },
        footer = {"  omnigraph demo", "  omnigraph demo --port 9000"})
public final class DemoCommand extends Subcommand {
    private static final int TOKEN_BYTES = 16;

    @Option(
            names = "--port",
            paramLabel = "PORT",
            converter = Address.LoopbackPort.class,
            description = "If it is taken, a free one is used. Default: 8080.")
    Address preferred = Address.DEFAULT;

    @Override
    int run(Console console) throws IOException, InterruptedException {
        Path root = DemoGraph.createIfAbsent(home().resolve("demo"));
        String token = newToken();
        Policy policy = Policy.parse(DemoGraph.text(DemoGraph.POLICY), DemoGraph.POLICY);
        return new Service(
                        address(console),
                        Credentials.tokens(Map.of("default", token)),
                        Exposure.DEFAULT,
                        Limits.fromEnvironment(System.getenv()),
                        Monitoring.NONE,
                        UnaryOperator.identity())
                .serveGraph(Root.of(root), policy, console, url -> Tour.lines(url, token));
    }

    private Address address(Console console) {
        if (preferred.isFree()) {
            return preferred;
        }
        console.note("port " + preferred.port() + " is not available, so the demo takes another");
        return preferred.withPort(0);
    }

    private static Path home() {
        String chosen = System.getenv().getOrDefault("OMNIGRAPH_HOME", "");
        String user = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
        return (chosen.isEmpty() ? Path.of(user, ".omnigraph") : Path.of(chosen)).toAbsolutePath();
    }

    private static String newToken() {
        var bytes = new byte[TOKEN_BYTES];
        new SecureRandom().nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }
}
