package omnigraph.cli.command;

import java.io.IOException;
import omnigraph.cli.output.Body;
import omnigraph.cli.output.Console;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "transaction",
        description = "Run several mutations, each with its own parameters, as one commit.",
        footer = {
            "  echo '{\"query\": \"query drop($n: String) { delete Note where name = $n }\",",
            "         \"mutations\": [{\"params\": {\"n\": \"A3\"}}, {\"params\": {\"n\": \"B3\"}}]}' |",
            "    omnigraph transaction --target modes.omni --file -"
        })
@SuppressWarnings("NullAway.Init")
public final class TransactionCommand extends ReportingCommand {
    @Mixin
    TargetOption target;

    @Option(
            names = "--file",
            required = true,
            paramLabel = "FILE",
            description = "The JSON body of POST /transaction, or - for stdin.")
    String file;

    @Mixin
    WriterOptions writer;

    @Override
    int run(Console console) throws IOException {
        byte[] request = InputFiles.bytes(file);
        try (var graph = target.open(console, writer)) {
            Body receipt = graph.transact(request);
            console.receipt(
                    receipt, Receipts.ofEntities(receipt.flag("dry_run") ? "would affect" : "affected", receipt));
        }
        return ExitCode.OK;
    }
}
