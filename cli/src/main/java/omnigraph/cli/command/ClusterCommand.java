package omnigraph.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import omnigraph.async.wire.Wire;
import omnigraph.cli.output.Console;
import omnigraph.cli.output.Printable;
import omnigraph.cluster.Cluster;
import omnigraph.cluster.ClusterJson;
import omnigraph.cluster.Config;
import omnigraph.cluster.Finding;
import omnigraph.cluster.Plan;
import omnigraph.cluster.Receipt;
import omnigraph.graph.schema.DataLoss;
import omnigraph.storage.Root;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "cluster",
        description = "Deploy many graphs, with their queries and policies, from cluster.yaml.",
        subcommands = {
            ClusterCommand.Validate.class,
            ClusterCommand.Preview.class,
            ClusterCommand.Apply.class,
            ClusterCommand.Status.class,
            ClusterCommand.Observe.class,
            ClusterCommand.ForceUnlock.class,
            ClusterCommand.Pack.class
        },
        footerHeading = "%nExamples:%n",
        footer = "  omnigraph cluster apply --config conf/cluster --target fleet")
@SuppressWarnings("NullAway.Init")
public final class ClusterCommand {
    private static final int FAILED = 1;

    private ClusterCommand() {}

    abstract static class OnCluster extends ReportingCommand {
        @Option(names = "--config", paramLabel = "DIR", description = "The folder of cluster.yaml. Default: this one.")
        Path folder = Path.of(".");

        @Option(
                names = {"--target", "--store"},
                paramLabel = "ROOT",
                converter = GraphPath.class,
                description = "The storage root. Default: `storage` in cluster.yaml, or else its folder.")
        @Nullable
        Root target;

        Config config() {
            return Config.read(folder, target);
        }

        Cluster cluster() {
            return Cluster.at(Config.rootOf(Root.of(folder), target));
        }

        int report(Console console, Record body, boolean ok, List<Finding> findings, Stream<String> lines)
                throws IOException {
            if (!json) {
                findings.forEach(finding -> System.err.println(Printable.line(
                        "%s: %s [%s]".formatted(finding.severity(), finding.message(), finding.code()))));
            }
            console.result(
                    out -> ClusterJson.writeFields(body, out),
                    lines.map(Printable::line).collect(Collectors.joining("\n")));
            return ok ? ExitCode.OK : FAILED;
        }
    }

    abstract static class Changing extends OnCluster {
        @Option(
                names = "--allow-data-loss",
                description = "Delete graphs, and drop types and properties that hold data.")
        boolean allowDataLoss;

        DataLoss dataLoss() {
            return allowDataLoss ? DataLoss.ALLOWED : DataLoss.REFUSED;
        }

        static Stream<String> describe(List<Plan.Change> changes, String summary) {
            return Stream.concat(
                    changes.stream()
                            .flatMap(change -> Stream.concat(
                                    Stream.of(change.operation() + " " + change.resource()),
                                    Objects.requireNonNullElse(change.migration(), List.<String>of()).stream()
                                            .map(step -> "  " + step))),
                    Stream.of(summary));
        }
    }

    @Command(
            name = "validate",
            description = "Check the files, without looking at the cluster.",
            footer = "  omnigraph cluster validate --config conf/cluster")
    static final class Validate extends OnCluster {
        @Override
        int run(Console console) throws IOException {
            Config.Validation result = config().validation();
            return report(
                    console,
                    result,
                    result.ok(),
                    result.diagnostics(),
                    Stream.of(
                            result.ok()
                                    ? "valid: "
                                            + Console.count(result.resources().size(), "resource")
                                    : "not valid"));
        }
    }

    @Command(
            name = "plan",
            description = "List what apply would change.",
            footer = "  omnigraph cluster plan --config conf/cluster --target fleet")
    static final class Preview extends Changing {
        @Override
        int run(Console console) throws IOException {
            Config config = config();
            Plan plan = Cluster.at(config.root()).plan(config, dataLoss());
            return report(
                    console,
                    plan,
                    plan.ok(),
                    plan.diagnostics(),
                    describe(
                            plan.changes(),
                            plan.ok() ? Console.count(plan.changes().size(), "change") : "cannot be applied"));
        }
    }

    @Command(
            name = "apply",
            description = "Make the cluster what the files say. Running servers follow.",
            footer = "  omnigraph cluster apply --config conf/cluster --target fleet")
    static final class Apply extends Changing {
        @Option(names = "--as", paramLabel = "ACTOR", description = "The actor that the commits name.")
        @Nullable
        String actor;

        @Option(
                names = "--deployment-id",
                paramLabel = "ID",
                description = "A repeat with the same id returns the first result.")
        @Nullable
        String id;

        @Option(names = "--writers-stopped", description = "Only settle that deployment, whose process is gone.")
        boolean writersStopped;

        @Override
        int run(Console console) throws IOException {
            refuseIf(
                    writersStopped && id == null,
                    "--writers-stopped needs --deployment-id, which `cluster status` shows");
            if (writersStopped) {
                Receipt settled = cluster().settle(requireNonNull(id));
                return report(console, settled, settled.result() != null, List.of(), outcomes(settled));
            }
            Config config = config();
            Cluster.Applied applied = Cluster.at(config.root()).apply(config, new Cluster.Order(id, actor, dataLoss()));
            Receipt receipt = applied.deployment();
            return report(
                    console,
                    applied,
                    applied.ok(),
                    applied.diagnostics(),
                    receipt == null
                            ? Stream.of(applied.ok() ? "no changes" : "nothing was changed")
                            : Stream.concat(
                                    describe(
                                            applied.changes(),
                                            Console.count(applied.changes().size(), "change")),
                                    outcomes(receipt)));
        }

        private static Stream<String> outcomes(Receipt receipt) {
            return Stream.concat(
                    Optional.ofNullable(receipt.result()).stream()
                            .flatMap(result -> result.graphs().entrySet().stream())
                            .map(graph -> graph.getKey() + ": " + graph.getValue()),
                    Stream.of("deployment %s: %s".formatted(receipt.id(), receipt.status())));
        }
    }

    @Command(
            name = "status",
            description = "Show the ledger's revision and lock.",
            footer = "  omnigraph cluster status --target fleet")
    static final class Status extends OnCluster {
        @Override
        int run(Console console) throws IOException {
            Cluster.Status status = cluster().status();
            return report(
                    console,
                    status,
                    true,
                    List.of(),
                    Stream.of(
                            "root: " + status.canonicalRoot(),
                            "ledger: %s, at revision %d".formatted(status.ledgerId(), status.stateRevision()),
                            "next sequence: " + status.nextSequence(),
                            "lock: " + Objects.toString(status.lockId(), "none"),
                            "outstanding: " + Objects.toString(status.outstandingId(), "none")));
        }
    }

    @Command(
            name = "observe",
            description = "Compare each graph with the ledger.",
            footer = "  omnigraph cluster observe --target fleet")
    static final class Observe extends OnCluster {
        @Override
        int run(Console console) throws IOException {
            Cluster.Observation seen = cluster().observe();
            return report(
                    console,
                    seen,
                    seen.ok(),
                    seen.diagnostics(),
                    seen.graphs().entrySet().stream().map(graph -> graph.getKey() + ": " + graph.getValue()));
        }
    }

    @Command(
            name = "force-unlock",
            description = "Remove the lock of an apply that is gone.",
            footer = "  omnigraph cluster force-unlock $LOCK_ID --target fleet")
    static final class ForceUnlock extends OnCluster {
        @Parameters(paramLabel = "LOCK_ID", description = "As `cluster status` shows it.")
        String lockId;

        @Override
        int run(Console console) throws IOException {
            Cluster cluster = cluster();
            cluster.forceUnlock(lockId);
            return report(console, cluster.status(), true, List.of(), Stream.of("unlocked"));
        }
    }

    @Command(
            name = "pack",
            description = "Print the files as one JSON deployment, to send to a server.",
            footer = "  omnigraph cluster pack --config conf/cluster > deployment.json")
    static final class Pack extends OnCluster {
        @Override
        int run(Console console) throws IOException {
            Config config = config();
            if (!config.ok()) {
                return report(
                        console, config.validation(), false, config.validation().diagnostics(), Stream.of("not valid"));
            }
            Wire body = out -> ClusterJson.writeFields(config.deployment(), out);
            console.result(body, new String(body.toJson(), UTF_8));
            return ExitCode.OK;
        }
    }
}
