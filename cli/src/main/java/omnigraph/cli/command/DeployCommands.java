package omnigraph.cli.command;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.github.f4b6a3.ulid.UlidCreator;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import omnigraph.async.wire.Wire;
import omnigraph.cli.client.ServerClient;
import omnigraph.cli.output.Body;
import omnigraph.cli.output.Console;
import omnigraph.cluster.Cluster;
import omnigraph.cluster.Config;
import omnigraph.cluster.Receipt;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.schema.DataLoss;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The commands that reach a cluster through its storage or through a server. */
@SuppressWarnings("NullAway.Init")
final class DeployCommands {
    private DeployCommands() {}

    abstract static class Changing extends ClusterCommand.OnCluster {
        @Option(
                names = "--allow-data-loss",
                description = "Delete graphs, and drop types and properties that hold data.")
        boolean allowDataLoss;

        DataLoss dataLoss() {
            return allowDataLoss ? DataLoss.ALLOWED : DataLoss.REFUSED;
        }
    }

    @Command(
            name = "plan",
            description = "List what apply would change.",
            modelTransformer = WithoutGraph.class,
            footer = {
                "  omnigraph cluster plan --config conf/cluster --target fleet",
                "  omnigraph cluster plan --config conf/cluster --target https://graphs.fleet.example"
            })
    static final class Preview extends Changing {
        @Override
        int run(Console console) throws IOException {
            try (ServerClient server = server(console)) {
                Config config = server == null ? config() : configToSend();
                // Files that are not valid are refused without a look at any cluster.
                Body plan = server == null || !config.ok()
                        ? body(Cluster.at(config.root()).plan(config, dataLoss()))
                        : server.plan(config.deployment(), allowDataLoss);
                boolean ok = plan.flag("ok");
                return report(
                        console,
                        plan,
                        ok,
                        Stream.concat(changes(plan), Stream.of(ok ? countChanges(plan) : "cannot be applied")));
            }
        }
    }

    @Command(
            name = "apply",
            description = "Make the cluster what the files say. Running servers follow.",
            modelTransformer = WithoutGraph.class,
            footer = {
                "  omnigraph cluster apply --config conf/cluster --target fleet",
                "  omnigraph cluster apply --config conf/cluster --target https://graphs.fleet.example --timeout 900"
            })
    static final class Apply extends Changing {
        @Option(
                names = "--deployment-id",
                paramLabel = "ID",
                description = "A repeat with the same id returns the first result.")
        @Nullable
        String id;

        @Option(names = "--writers-stopped", description = "Only settle that deployment, whose process is gone.")
        boolean writersStopped;

        @Mixin
        WaitOptions waiting = new WaitOptions();

        @Override
        int run(Console console) throws IOException, InterruptedException {
            refuseIf(
                    writersStopped && id == null,
                    "--writers-stopped needs --deployment-id, which `cluster status` shows");
            try (ServerClient server = server(console)) {
                if (server != null) {
                    refuseIf(writersStopped, "--writers-stopped needs the storage itself, not a server");
                    return submit(server, console);
                }
            }
            refuseIf(waiting.noWait || waiting.seconds != null, "--no-wait and --timeout apply only to a server");
            if (writersStopped) {
                Body settled = body(cluster().settle(requireNonNull(id)));
                return report(console, settled, settled.has("result"), outcomes(settled));
            }
            Config config = config();
            Body applied =
                    body(Cluster.at(config.root()).apply(config, new Cluster.Order(id, target.actor, dataLoss())));
            boolean ok = applied.flag("ok");
            return report(
                    console,
                    applied,
                    ok,
                    applied.has("deployment")
                            ? Streams.concat(
                                    changes(applied),
                                    Stream.of(countChanges(applied)),
                                    outcomes(applied.object("deployment")))
                            : Stream.of(ok ? "no changes" : "nothing was changed"));
        }

        private int submit(ServerClient server, Console console) throws IOException, InterruptedException {
            boolean waits = waiting.isWanted(true);
            Config config = configToSend();
            if (!config.ok()) {
                return reportInvalid(console, config);
            }
            String deployment = id != null
                    ? id
                    : newId(server.deployment(null, waiting.timeout()).object("status"));
            console.note("deployment " + deployment);
            Body progress;
            try {
                progress = server.deploy(deployment, config.deployment(), allowDataLoss);
                if (waits) {
                    progress = waiting.until(
                            DeployCommands::hasEnded, progress, patience -> server.deployment(deployment, patience));
                }
            } catch (GraphException failure) {
                throw failure.at("deployment " + deployment);
            }
            console.receipt(progress, outcomes(progress.object("deployment")));
            return exitCode(progress, waits);
        }

        private static String newId(Body status) {
            return status.text("ledger_id") + ":" + status.number("next_sequence") + ":" + UlidCreator.getUlid();
        }
    }

    @Command(
            name = "status",
            description = "Show the ledger's revision and lock, or how far one deployment has come.",
            modelTransformer = WithoutGraph.class,
            footer = {
                "  omnigraph cluster status --target fleet",
                "  omnigraph cluster status --target https://graphs.fleet.example --deployment-id $ID --wait"
            })
    static final class Status extends ClusterCommand.OnCluster {
        @Option(
                names = "--deployment-id",
                paramLabel = "ID",
                description = "Exit with 1 if it has ended without converging.")
        @Nullable
        String id;

        @Mixin
        WaitOptions waiting = new WaitOptions();

        @Override
        int run(Console console) throws IOException, InterruptedException {
            boolean waits = waiting.isWanted(false);
            try (ServerClient server = server(console)) {
                Function<Duration, Body> look =
                        patience -> server == null ? lookAtStorage() : server.deployment(id, patience);
                Body first = look.apply(waiting.timeout());
                Body state = waits ? waiting.until(DeployCommands::hasEnded, first, look) : first;
                console.result(
                        state,
                        id != null
                                ? outcomes(state.object("deployment"))
                                : describe(state.has("status") ? state.object("status") : state));
                return exitCode(state, waits);
            }
        }

        private Body lookAtStorage() {
            if (id == null) {
                return body(cluster().status());
            }
            Receipt receipt = cluster().find(id);
            return Body.of(json -> {
                Wire.writeField(json, "deployment", body(receipt));
                json.writeBooleanField("in_progress", receipt.inProgress());
            });
        }

        private static Stream<String> describe(Body status) {
            return Stream.of(
                    "root: " + status.text("canonical_root"),
                    "ledger: %s, at revision %d".formatted(status.text("ledger_id"), status.number("state_revision")),
                    "next sequence: " + status.number("next_sequence"),
                    "lock: " + requireNonNullElse(status.textOrNull("lock_id"), "none"),
                    "outstanding: " + requireNonNullElse(status.textOrNull("outstanding_id"), "none"));
        }
    }

    private static boolean hasEnded(Body state) {
        return !state.flag("in_progress") && !state.has("outstanding_id");
    }

    private static int exitCode(Body state, boolean waited) {
        if (!hasEnded(state)) {
            return waited ? WaitOptions.EXPIRED : ExitCode.OK;
        }
        if (!state.has("deployment")) {
            return ExitCode.OK;
        }
        Body deployment = state.object("deployment");
        return deployment.has("result") && deployment.object("result").flag("converged")
                ? ExitCode.OK
                : ClusterCommand.FAILED;
    }

    private static Stream<String> changes(Body plan) {
        return plan.objects("changes").stream()
                .flatMap(change -> Stream.concat(
                        Stream.of(change.text("operation") + " " + change.text("resource")),
                        change.texts("migration").stream().map(step -> "  " + step)));
    }

    private static String countChanges(Body plan) {
        return Console.count(plan.objects("changes").size(), "change");
    }

    private static Stream<String> outcomes(Body deployment) {
        List<String> lines = new ArrayList<>();
        if (deployment.has("result")) {
            Body graphs = deployment.object("result").object("graphs");
            graphs.keys().forEach(graph -> lines.add(graph + ": " + graphs.text(graph)));
        }
        lines.add("deployment %s: %s".formatted(deployment.text("id"), deployment.text("status")));
        return lines.stream();
    }
}
