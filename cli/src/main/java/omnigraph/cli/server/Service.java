package omnigraph.cli.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import omnigraph.admission.Limits;
import omnigraph.async.GraphSettings;
import omnigraph.cli.output.Console;
import omnigraph.dataplane.Credentials;
import omnigraph.dataplane.Exposure;
import omnigraph.dataplane.ServedGraph;
import omnigraph.dataplane.Server;
import omnigraph.dataplane.ServerConfig;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.policy.Policy;
import org.jspecify.annotations.Nullable;

/** One graph, served under the name of its folder without {@code .omni}. */
public record Service(
        Path root,
        Address address,
        Credentials credentials,
        Exposure exposure,
        @Nullable Policy policy,
        UnaryOperator<GraphOptions> options) {
    private static final int DRAINED = 0, GRACE_RAN_OUT = 2;

    /** Serves until a signal, and returns the exit code. {@code greeting} makes lines to print from the graph's URL. */
    public int run(Console console, Function<String, List<String>> greeting) throws IOException, InterruptedException {
        var stop = new StopSignal();
        Limits limits = Limits.fromEnvironment(System.getenv());
        String id = String.valueOf(root.normalize().getFileName()).replaceFirst("\\.omni$", "");
        GraphOptions settings = options.apply(GraphSettings.from(limits));
        Graph graph = Graph.open(root, policy == null ? settings : settings.withGate(policy.gate(id)));
        boolean drained = true;
        try (Server server = Server.start(new ServerConfig(
                address.host(),
                address.port(),
                credentials,
                List.of(new ServedGraph(id, graph, policy)),
                limits,
                exposure))) {
            Address bound = address.withPort(server.port());
            String url = exposure.scheme() + "://" + bound + "/graphs/"
                    + URLEncoder.encode(id, UTF_8).replace("+", "%20");
            console.note("serving " + root + " at " + url);
            console.print("OMNIGRAPH_LISTEN_ADDR=" + bound);
            for (String line : greeting.apply(url)) {
                console.print(line);
            }
            stop.await();
            console.note("stopping once the running requests are done");
            drained = server.shutdown();
            return drained ? DRAINED : GRACE_RAN_OUT;
        } finally {
            // Closing would wait for the writes that outlasted the grace. Exiting under them is as safe as a crash.
            if (drained) {
                graph.close();
            }
        }
    }
}
