package omnigraph.cli.command;

import java.util.function.UnaryOperator;
import omnigraph.admission.Limits;
import omnigraph.async.Engine;
import omnigraph.async.GraphSettings;
import omnigraph.async.HostedGraph;
import omnigraph.async.LocalOperations;
import omnigraph.async.Operations;
import omnigraph.cli.output.Console;
import omnigraph.cluster.Cluster;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.embed.Embedders;
import omnigraph.policy.Gate;
import omnigraph.storage.Root;
import picocli.CommandLine.Option;

/** Which graph a command works on. */
@SuppressWarnings("NullAway.Init")
final class TargetOption {
    @Option(
            names = {"--target", "--store", "--server"},
            required = true,
            paramLabel = "PATH",
            converter = GraphPath.class,
            description = "The graph's folder, or its s3:// or az:// URI.")
    Root root;

    /** A graph that is open in this process. Whoever can read its files needs no policy's leave. */
    record Session(Engine engine, Graph graph) implements AutoCloseable {
        Operations operations() {
            return new LocalOperations(host());
        }

        HostedGraph host() {
            return new HostedGraph(graph, Gate.OPEN, engine);
        }

        @Override
        public void close() {
            engine.close();
            graph.close();
        }
    }

    /** For reading, which never takes the single writer's fence. */
    Session open(Console console) {
        return open(console, UnaryOperator.identity());
    }

    Session open(Console console, WriterOptions writer) {
        return open(console, options -> options.withWriteMode(writer.mode.value));
    }

    Session open(Console console, UnaryOperator<GraphOptions> options) {
        console.note("target: " + root);
        Limits limits = Limits.fromEnvironment(System.getenv());
        Graph graph = Cluster.openGraph(
                root, options.apply(GraphSettings.from(limits).withEmbedders(new Embedders(System.getenv()))));
        return new Session(new Engine(limits), graph);
    }
}
