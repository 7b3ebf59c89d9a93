package omnigraph.cli.command;

import java.io.IOException;
import omnigraph.async.wire.Change;
import omnigraph.async.wire.ChangeRequest;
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
            "  omnigraph mutate --target modes.omni -e 'query drop() { delete Note where name = \"A3\" }'"
        })
public final class MutateCommand extends StatementCommand {
    @Mixin
    WriterOptions writer = new WriterOptions();

    @Mixin
    AllowedBasesOption bases = new AllowedBasesOption();

    @Override
    int run(Console console) throws IOException {
        var request = ChangeRequest.of(statement(), branch);
        try (var session = target.open(console, options -> bases.applyTo(options.withWriteMode(writer.mode.value)))) {
            Change change = session.operations()
                    .mutate(writer.sender(), request)
                    .await()
                    .indefinitely();
            console.receipt(change, Receipts.line(change));
        }
        return ExitCode.OK;
    }
}
