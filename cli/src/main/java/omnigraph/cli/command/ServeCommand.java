package omnigraph.cli.command;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import omnigraph.cli.output.Console;
import omnigraph.cli.server.Address;
import omnigraph.cli.server.Service;
import omnigraph.policy.Policy;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "serve",
        description = {
            "Serve a graph over HTTP until SIGTERM or Ctrl-C.",
            "It needs either bearer tokens and a policy, or --unauthenticated. Tokens come from --oidc-issuer, "
                    + "OMNIGRAPH_SERVER_BEARER_TOKEN, OMNIGRAPH_SERVER_BEARER_TOKENS_JSON or "
                    + "OMNIGRAPH_SERVER_BEARER_TOKENS_FILE."
        },
        footer = {
            "  omnigraph serve modes.omni --unauthenticated",
            "  OMNIGRAPH_SERVER_BEARER_TOKEN=$TOKEN omnigraph serve modes.omni --policy conf/demo/policy.yaml"
        })
@SuppressWarnings("NullAway.Init")
public final class ServeCommand extends Subcommand {
    @Parameters(paramLabel = "PATH", converter = GraphPath.class, description = "NAME.omni is served at /graphs/NAME.")
    Path root;

    @Option(
            names = "--bind",
            paramLabel = "HOST:PORT",
            converter = Address.Parser.class,
            description = "Port 0 takes a free port. Default: ${DEFAULT-VALUE}.")
    Address bind = Address.DEFAULT;

    @Option(names = "--policy", paramLabel = "FILE", description = "What each actor may do. Without it, nothing.")
    @Nullable
    Path policy;

    @Mixin
    AccessOptions access = new AccessOptions();

    @Mixin
    WriteModeOption mode;

    @Mixin
    AllowedBasesOption bases = new AllowedBasesOption();

    @Override
    int run(Console console) throws IOException, InterruptedException {
        return new Service(
                        root,
                        bind,
                        access.credentials(),
                        access.exposure(),
                        policy == null ? null : Policy.read(policy),
                        options -> bases.applyTo(options.withWriteMode(mode.value)))
                .run(console, _ -> List.of());
    }
}
