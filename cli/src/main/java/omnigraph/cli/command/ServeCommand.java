package omnigraph.cli.command;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.cli.output.Console;
import omnigraph.cli.server.Address;
import omnigraph.cli.server.Service;
import omnigraph.cluster.Config;
import omnigraph.cluster.Fleet;
import omnigraph.graph.embed.Embedders;
import omnigraph.policy.Policy;
import omnigraph.storage.Root;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "serve",
        description = {
            "Serve a graph or a cluster over HTTP until SIGTERM or Ctrl-C.",
            "It needs either bearer tokens and a policy, or --unauthenticated. Tokens come from --oidc-issuer, "
                    + "OMNIGRAPH_SERVER_BEARER_TOKEN, OMNIGRAPH_SERVER_BEARER_TOKENS_JSON or "
                    + "OMNIGRAPH_SERVER_BEARER_TOKENS_FILE."
        },
        footer = {
            "  omnigraph serve modes.omni --unauthenticated",
            "  OMNIGRAPH_SERVER_BEARER_TOKEN=$TOKEN omnigraph serve --cluster fleet",
            "  OMNIGRAPH_SERVER_BEARER_TOKEN=$TOKEN omnigraph serve modes.omni --policy conf/demo/policy.yaml"
        })
@SuppressWarnings("NullAway.Init")
public final class ServeCommand extends Subcommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "PATH",
            converter = GraphPath.class,
            description = "NAME.omni is served at /graphs/NAME.")
    @Nullable
    Root root;

    @Option(
            names = "--cluster",
            paramLabel = "ROOT",
            converter = GraphPath.class,
            description = "A storage root, or the folder of its cluster.yaml. Default: OMNIGRAPH_CLUSTER.")
    @Nullable
    Root cluster;

    @Option(names = "--require-all-graphs", description = "Do not start if any graph of the cluster is blocked.")
    boolean requireAllGraphs;

    @Option(
            names = "--shutdown-grace-seconds",
            paramLabel = "N",
            description = "How long running requests get at a stop.")
    @Nullable
    Long graceSeconds;

    @Option(
            names = "--bind",
            paramLabel = "HOST:PORT",
            converter = Address.Parser.class,
            defaultValue = "${env:OMNIGRAPH_BIND}",
            description = "Port 0 takes a free port. Default: OMNIGRAPH_BIND, or 127.0.0.1:8080.")
    @Nullable
    Address bind;

    @Option(names = "--policy", paramLabel = "FILE", description = "What each actor may do. Without it, nothing.")
    @Nullable
    Path policy;

    @Option(
            names = "--max-staleness",
            paramLabel = "PERIOD",
            converter = Period.class,
            defaultValue = "${env:OMNIGRAPH_MAX_STALENESS:-0s}",
            description =
                    "How long reads may miss other replicas' commits, such as 500ms; at most 10s. Default: never.")
    Duration maxStaleness;

    @Mixin
    AccessOptions access = new AccessOptions();

    @Mixin
    MonitoringOptions reports = new MonitoringOptions();

    @Mixin
    WriteModeOption mode;

    @Mixin
    AllowedBasesOption bases = new AllowedBasesOption();

    @Override
    int run(Console console) throws IOException, InterruptedException {
        Limits limits = Limits.fromEnvironment(System.getenv());
        refuseIf(graceSeconds != null && graceSeconds < 0, "--shutdown-grace-seconds cannot be negative");
        var embedders = new Embedders(System.getenv());
        var service = new Service(
                bind == null ? Address.DEFAULT : bind,
                access.credentials(),
                access.exposure(),
                graceSeconds == null ? limits : limits.with(Limit.SHUTDOWN_GRACE_SECONDS, graceSeconds),
                reports.monitoring(),
                options -> bases.applyTo(options.withWriteMode(mode.value)
                        .withMaxStaleness(maxStaleness)
                        .withEmbedders(embedders)));
        if (root != null) {
            refuseIf(cluster != null || requireAllGraphs, "give a graph's PATH or the options of a cluster, not both");
            return service.serveGraph(root, policy == null ? null : Policy.read(policy), console, _ -> List.of());
        }
        String variable = System.getenv().getOrDefault("OMNIGRAPH_CLUSTER", "");
        refuseIf(cluster == null && variable.isEmpty(), "give a graph's PATH, or --cluster DIR");
        refuseIf(
                policy != null || !bases.uris.isEmpty(),
                "a cluster has its policies and allowed bases in cluster.yaml");
        var terms = new Fleet.Terms(
                service.credentials().isOpen(),
                requireAllGraphs || isOn("OMNIGRAPH_REQUIRE_ALL_GRAPHS"),
                isOn("OMNIGRAPH_STRICT_STORED_QUERIES"));
        return service.serveCluster(
                Config.rootOf(cluster == null ? Root.parse(variable) : cluster, null), terms, console);
    }

    static boolean isOn(String variable) {
        return List.of("1", "true").contains(System.getenv().getOrDefault(variable, ""));
    }
}
