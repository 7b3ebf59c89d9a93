package omnigraph.cli.command;

import java.io.IOException;
import java.io.PrintStream;
import omnigraph.admission.Limits;
import omnigraph.async.Sender;
import omnigraph.cli.Environment;
import omnigraph.cli.http.Connection;
import omnigraph.cli.output.Console;
import omnigraph.cli.output.StandardOutput;
import omnigraph.cli.place.Place;
import omnigraph.cli.stdio.Backend;
import omnigraph.cli.stdio.Conversation;
import omnigraph.cli.stdio.Embedded;
import omnigraph.cli.stdio.Relay;
import omnigraph.mcp.Scope;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "mcp",
        description = "Give an agent tools for one graph, by MCP on standard input and output.",
        footer = {
            "  omnigraph mcp --target modes.omni",
            "  omnigraph mcp --target https://graphs.example.com --graph modes --write"
        })
@SuppressWarnings("NullAway.Init")
public final class McpCommand extends Subcommand {
    @Mixin
    TargetOption target;

    @Option(names = "--write", description = "Also offer the tools that write.")
    boolean write;

    @Override
    int run(Console console) throws IOException, InterruptedException {
        if (target.announce(console) instanceof Place.Served served) {
            var scope = new Scope(TargetOption.graphOf(served), !write);
            try (var server = new Connection(served.endpoint())) {
                converse(new Relay(server, scope, target.actor), scope);
            }
        } else {
            try (var graph = new Embedded(() -> target.openDirect(console), Sender.of(target.actor))) {
                converse(graph, new Scope(graph.graphId(), !write));
            }
        }
        return ExitCode.OK;
    }

    private static void converse(Backend backend, Scope scope) throws IOException, InterruptedException {
        // Whatever a library prints would break the protocol.
        PrintStream printed = System.out;
        System.setOut(System.err);
        try {
            new Conversation(backend, scope, Limits.fromEnvironment(Environment.all()))
                    .hold(System.in, new StandardOutput());
        } finally {
            System.setOut(printed);
        }
    }
}
