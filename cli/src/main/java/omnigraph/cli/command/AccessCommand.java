package omnigraph.cli.command;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import omnigraph.async.wire.Branches;
import omnigraph.cli.client.ServerClient;
import omnigraph.cli.output.Body;
import omnigraph.cli.output.Console;
import omnigraph.cli.place.Place;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "access",
        description = "Print what a server lets you do on a graph.",
        footer =
                "  omnigraph access --target https://graphs.fleet.example --graph routes --branch drafts/north --target-branch main")
@SuppressWarnings("NullAway.Init")
public final class AccessCommand extends ReportingCommand {
    @Mixin
    TargetOption target;

    @Option(names = "--branch", paramLabel = "NAME", description = "Default: main.")
    @Nullable
    String branch;

    @Option(names = "--target-branch", paramLabel = "NAME", description = "The branch to create, or to merge into.")
    @Nullable
    String targetBranch;

    @Override
    int run(Console console) throws IOException {
        if (!(target.announce(console) instanceof Place.Served served)) {
            throw new Misuse(
                    "only a server knows who you are; for a cluster's storage, use `omnigraph policy explain`");
        }
        try (var server = new ServerClient(served.endpoint(), target.actor)) {
            Body grants = server.access(TargetOption.graphOf(served), Branches.orMain(branch), targetBranch);
            console.result(
                    grants,
                    Stream.of(
                            "actor: " + requireNonNullElse(grants.textOrNull("actor_id"), "(anonymous)"),
                            "on the graph: " + actions(grants, "graph_wide"),
                            "on %s%s: %s"
                                    .formatted(
                                            grants.text("branch"),
                                            targetBranch == null ? "" : ", toward " + targetBranch,
                                            actions(grants, "actions"))));
        }
        return ExitCode.OK;
    }

    private static String actions(Body grants, String key) {
        List<String> actions = grants.texts(key);
        return actions.isEmpty() ? "nothing" : String.join(", ", actions);
    }
}
