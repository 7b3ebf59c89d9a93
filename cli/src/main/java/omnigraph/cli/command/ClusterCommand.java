package omnigraph.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import omnigraph.cli.client.ServerClient;
import omnigraph.cli.output.Body;
import omnigraph.cli.output.Console;
import omnigraph.cli.output.Printable;
import omnigraph.cli.place.Place;
import omnigraph.cluster.Cluster;
import omnigraph.cluster.ClusterJson;
import omnigraph.cluster.Config;
import omnigraph.storage.Root;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "cluster",
        description = "Deploy many graphs, with their queries and policies, from cluster.yaml.",
        subcommands = {
            ClusterCommand.Validate.class,
            DeployCommands.Preview.class,
            DeployCommands.Apply.class,
            DeployCommands.Status.class,
            ClusterCommand.Observe.class,
            ClusterCommand.ForceUnlock.class,
            ClusterCommand.Pack.class
        },
        footerHeading = "%nExamples:%n",
        footer = "  omnigraph cluster apply --config conf/cluster --target fleet")
@SuppressWarnings("NullAway.Init")
public final class ClusterCommand {
    static final int FAILED = 1;

    private ClusterCommand() {}

    abstract static class OnCluster extends ReportingCommand {
        @Option(
                names = "--config",
                paramLabel = "DIR",
                description =
                        "The folder of cluster.yaml. Without --target, its `storage`, or else that folder, is the cluster. Default: this one.")
        Path folder = Path.of(".");

        @Mixin
        TargetOption target;

        /** Null if the cluster is reached through its storage. */
        @Nullable
        ServerClient server(Console console) {
            return target.target != null && target.announce(console) instanceof Place.Served served
                    ? new ServerClient(served.endpoint(), target.actor)
                    : null;
        }

        Config config() {
            return Config.read(folder, root());
        }

        /** A server has a storage root of its own, whatever the files say. */
        Config configToSend() {
            return Config.read(folder, null);
        }

        Cluster cluster() {
            return Cluster.at(Config.rootOf(Root.of(folder), root()));
        }

        private @Nullable Root root() {
            return switch (target.target == null ? null : target.place()) {
                case null -> null;
                case Place.Direct direct -> direct.root();
                case Place.Served _ -> throw target.needsStorage();
            };
        }

        /** Prints the body's findings too. */
        int report(Console console, Body body, boolean ok, Stream<String> lines) throws IOException {
            if (!json) {
                body.objects("diagnostics")
                        .forEach(finding -> System.err.println(Printable.line("%s: %s [%s]"
                                .formatted(finding.text("severity"), finding.text("message"), finding.text("code")))));
            }
            console.result(body, lines);
            return ok ? ExitCode.OK : FAILED;
        }

        int reportInvalid(Console console, Config config) throws IOException {
            return report(console, body(config.validation()), false, Stream.of("not valid"));
        }

        static Body body(Record value) {
            return Body.of(json -> ClusterJson.writeFields(value, json));
        }
    }

    @Command(
            name = "validate",
            modelTransformer = WithoutGraph.class,
            description = "Check the files, without looking at the cluster.",
            footer = "  omnigraph cluster validate --config conf/cluster")
    static final class Validate extends OnCluster {
        @Override
        int run(Console console) throws IOException {
            Config config = config();
            String resources = Console.count(config.validation().resources().size(), "resource");
            return config.ok()
                    ? report(console, body(config.validation()), true, Stream.of("valid: " + resources))
                    : reportInvalid(console, config);
        }
    }

    @Command(
            name = "observe",
            modelTransformer = WithoutGraph.class,
            description = "Compare each graph with the ledger.",
            footer = "  omnigraph cluster observe --target fleet")
    static final class Observe extends OnCluster {
        @Override
        int run(Console console) throws IOException {
            Cluster.Observation seen = cluster().observe();
            return report(
                    console,
                    body(seen),
                    seen.ok(),
                    seen.graphs().entrySet().stream().map(graph -> graph.getKey() + ": " + graph.getValue()));
        }
    }

    @Command(
            name = "force-unlock",
            modelTransformer = WithoutGraph.class,
            description = "Remove the lock of an apply that is gone.",
            footer = "  omnigraph cluster force-unlock $LOCK_ID --target fleet")
    static final class ForceUnlock extends OnCluster {
        @Parameters(paramLabel = "LOCK_ID", description = "As `cluster status` shows it.")
        String lockId;

        @Override
        int run(Console console) throws IOException {
            Cluster cluster = cluster();
            cluster.forceUnlock(lockId);
            return report(console, body(cluster.status()), true, Stream.of("unlocked"));
        }
    }

    @Command(
            name = "pack",
            modelTransformer = WithoutGraph.class,
            description = "Print the files as one JSON deployment, to send to a server.",
            footer = "  omnigraph cluster pack --config conf/cluster > deployment.json")
    static final class Pack extends OnCluster {
        @Override
        int run(Console console) throws IOException {
            Config config = config();
            if (!config.ok()) {
                return reportInvalid(console, config);
            }
            Body body = body(config.deployment());
            console.result(body, new String(body.toJson(), UTF_8));
            return ExitCode.OK;
        }
    }
}
