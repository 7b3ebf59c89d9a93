package omnigraph.cli.command;

import java.io.IOException;
import java.util.function.Function;
import omnigraph.async.wire.ChangeRequest;
import omnigraph.async.wire.Target;
import omnigraph.cli.client.GraphClient;
import omnigraph.cli.client.StoredCall;
import omnigraph.cli.output.Body;
import omnigraph.cli.output.Console;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

@Command(
        name = "mutate",
        description = "Run inserts, updates and deletes, or a `load csv`, as one commit.",
        footer = {
            "  omnigraph mutate add_note --target modes.omni --query conf/demo/queries.gq \\",
            "    --params '{\"name\": \"A3\", \"hertz\": 220}'",
            "  omnigraph mutate close_stop --target https://graphs.fleet.example --graph routes --params-file stop.json",
            "  omnigraph mutate --target modes.omni -e 'query drop() { delete Note where name = \"A3\" }'"
        })
public final class MutateCommand extends StatementCommand {
    @Mixin
    WriterOptions writer = new WriterOptions();

    @Mixin
    AllowedBasesOption bases = new AllowedBasesOption();

    @Override
    int run(Console console) throws IOException {
        Function<GraphClient, Body> mutation = mutation();
        try (var graph = target.open(console, writer, bases)) {
            Body change = mutation.apply(graph);
            console.receipt(change, Receipts.ofChange(change));
        }
        return ExitCode.OK;
    }

    private Function<GraphClient, Body> mutation() throws IOException {
        if (source == null) {
            StoredCall call = storedCall(Target.of(branch, null));
            return graph -> graph.mutate(call);
        }
        var request = ChangeRequest.of(statement(source), branch);
        return graph -> graph.mutate(request);
    }
}
