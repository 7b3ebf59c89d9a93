package omnigraph.cli.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLEncoder;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import omnigraph.admission.Limits;
import omnigraph.async.GraphSettings;
import omnigraph.cli.output.Console;
import omnigraph.cluster.Cluster;
import omnigraph.cluster.Fleet;
import omnigraph.compiler.error.GraphException;
import omnigraph.dataplane.Credentials;
import omnigraph.dataplane.Exposure;
import omnigraph.dataplane.ServedGraph;
import omnigraph.dataplane.Server;
import omnigraph.dataplane.ServerConfig;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.policy.Policy;
import omnigraph.storage.Root;
import org.jspecify.annotations.Nullable;

/** A server's process: it opens a graph or a cluster, serves until a signal, and returns the exit code. */
public record Service(
        Address address,
        Credentials credentials,
        Exposure exposure,
        Limits limits,
        UnaryOperator<GraphOptions> options) {
    private static final int DRAINED = 0, GRACE_RAN_OUT = 2;

    /** Under the name of its folder without {@code .omni}. {@code greeting} makes lines to print from the graph's URL. */
    public int serveGraph(Root root, @Nullable Policy policy, Console console, Function<String, List<String>> greeting)
            throws IOException, InterruptedException {
        Root cluster = Cluster.enclosing(root);
        if (cluster != null) {
            throw GraphException.invalidInput(
                    "%s belongs to a cluster, whose policy would not apply; serve it with --cluster %s"
                            .formatted(root, cluster));
        }
        var stop = new StopSignal();
        String id = Cluster.graphIdOf(root);
        GraphOptions settings = options.apply(GraphSettings.from(limits));
        Graph graph = Graph.open(root, policy == null ? settings : settings.withGate(policy.gate(id)));
        return serve(
                () -> Server.start(config(List.of(new ServedGraph(id, graph, policy)))),
                graph::close,
                stop,
                console,
                origin -> {
                    String url =
                            origin + "/graphs/" + URLEncoder.encode(id, UTF_8).replace("+", "%20");
                    console.note("serving " + root + " at " + url);
                    return greeting.apply(url);
                });
    }

    public int serveCluster(Root root, Fleet.Terms terms, Console console) throws IOException, InterruptedException {
        var stop = new StopSignal();
        Fleet fleet = Fleet.open(root, options.apply(GraphSettings.from(limits)), terms);
        return serve(() -> Server.start(config(List.of()), fleet), fleet::close, stop, console, origin -> {
            console.note("serving %s of %s at %s/graphs/ID"
                    .formatted(Console.count(fleet.serving().graphs().size(), "graph"), root, origin));
            return List.of();
        });
    }

    private ServerConfig config(List<ServedGraph> graphs) {
        return new ServerConfig(address.host(), address.port(), credentials, graphs, limits, exposure);
    }

    private int serve(
            Supplier<Server> start,
            Runnable closeGraphs,
            StopSignal stop,
            Console console,
            Function<String, List<String>> greeting)
            throws IOException, InterruptedException {
        boolean drained = true;
        try (Server server = start.get()) {
            Address bound = address.withPort(server.port());
            List<String> lines = greeting.apply(exposure.scheme() + "://" + bound);
            console.print("OMNIGRAPH_LISTEN_ADDR=" + bound);
            for (String line : lines) {
                console.print(line);
            }

            stop.await();
            console.note("stopping once the running requests are done");
            drained = server.shutdown();
            return drained ? DRAINED : GRACE_RAN_OUT;
        } finally {
            // Closing would wait for the writes that outlasted the grace. Exiting under them is as safe as a crash.
            if (drained) {
                closeGraphs.run();
            }
        }
    }
}
