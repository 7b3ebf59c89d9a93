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
import omnigraph.cli.log.LogProvider;
import omnigraph.cli.output.Console;
import omnigraph.cluster.Cluster;
import omnigraph.cluster.Fleet;
import omnigraph.compiler.error.GraphException;
import omnigraph.dataplane.Credentials;
import omnigraph.dataplane.Exposure;
import omnigraph.dataplane.ServedGraph;
import omnigraph.dataplane.Server;
import omnigraph.dataplane.ServerConfig;
import omnigraph.dataplane.monitor.Monitoring;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.policy.Policy;
import omnigraph.storage.Root;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A server's process: it listens, opens a graph or a cluster, serves until a signal, and returns the exit code. */
public record Service(
        Address address,
        Credentials credentials,
        Exposure exposure,
        Limits limits,
        Monitoring monitoring,
        UnaryOperator<GraphOptions> options) {
    private static final Logger LOG = LoggerFactory.getLogger(Service.class);
    private static final int DRAINED = 0, GRACE_RAN_OUT = 2;

    /** {@code greeting} makes lines to print from the server's origin. */
    private record Opened(
            List<ServedGraph> graphs, @Nullable Fleet fleet, Runnable close, Function<String, List<String>> greeting) {}

    /** Under the name of its folder without {@code .omni}. {@code greeting} makes lines to print from the graph's URL. */
    public int serveGraph(Root root, @Nullable Policy policy, Console console, Function<String, List<String>> greeting)
            throws IOException, InterruptedException {
        Root cluster = Cluster.enclosing(root);
        if (cluster != null) {
            throw GraphException.invalidInput(
                    "%s belongs to a cluster, whose policy would not apply; serve it with --cluster %s"
                            .formatted(root, cluster));
        }
        String id = Cluster.graphIdOf(root);
        GraphOptions settings = options.apply(GraphSettings.from(limits));
        return serve(root, 1, console, () -> {
            Graph graph = Graph.open(root, policy == null ? settings : settings.withGate(policy.gate(id)));
            return new Opened(List.of(new ServedGraph(id, graph, policy)), null, graph::close, origin -> {
                String url = origin + "/graphs/" + URLEncoder.encode(id, UTF_8).replace("+", "%20");
                LOG.info("Serving {} at {}", root, url);
                return greeting.apply(url);
            });
        });
    }

    public int serveCluster(Root root, Fleet.Terms terms, Console console) throws IOException, InterruptedException {
        return serve(root, Cluster.at(root).graphCount(), console, () -> {
            Fleet fleet = Fleet.open(root, options.apply(GraphSettings.from(limits)), terms);
            return new Opened(List.of(), fleet, fleet::close, origin -> {
                String graphs = Console.count(fleet.serving().graphs().size(), "graph");
                LOG.info("Serving {} of {} at {}/graphs/ID", graphs, root, origin);
                return List.of();
            });
        });
    }

    private int serve(Root root, int graphCount, Console console, Supplier<Opened> open)
            throws IOException, InterruptedException {
        LogProvider.takeOverOtherOutput();
        var config = new ServerConfig(address.host(), address.port(), credentials, List.of(), limits, exposure);
        Opened opened = null;
        boolean drained = true;
        try (Server server = Server.listen(config, monitoring, root, graphCount)) {
            opened = open.get();
            // Until here a signal just ends the process, which has no request to finish.
            var stop = new StopSignal();
            server.serve(opened.graphs, opened.fleet);
            announce(server, opened, console);

            StopSignal.Kind signal = stop.await();
            LOG.info("SIG{}: stopping once the running requests are done", signal);
            drained = signal == StopSignal.Kind.TERM ? server.handOver() : server.shutdown();
            if (drained) {
                LOG.info("Every request is done; closing the graphs");
            } else {
                LOG.warn("Requests that outlasted shutdown_grace_seconds were cut off");
            }
            return drained ? DRAINED : GRACE_RAN_OUT;
        } finally {
            // Closing would wait for the writes that outlasted the grace. Exiting under them is as safe as a crash.
            if (drained && opened != null) {
                opened.close.run();
            }
        }
    }

    private void announce(Server server, Opened opened, Console console) throws IOException {
        if (monitoring.metrics() != null) {
            var metrics = new Address(
                    monitoring.metrics().getHostString(), server.metricsPort().orElseThrow());
            console.print("OMNIGRAPH_METRICS_ADDR=" + metrics);
        }
        if (server.flightPort().isPresent()) {
            console.print("OMNIGRAPH_FLIGHT_ADDR="
                    + address.withPort(server.flightPort().orElseThrow()));
        }
        Address bound = address.withPort(server.port());
        List<String> lines = opened.greeting.apply(exposure.scheme() + "://" + bound);
        console.print("OMNIGRAPH_LISTEN_ADDR=" + bound);
        for (String line : lines) {
            console.print(line);
        }
    }
}
