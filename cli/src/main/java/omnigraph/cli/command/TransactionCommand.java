package omnigraph.cli.command;

import java.io.IOException;
import omnigraph.async.wire.TransactionReceipt;
import omnigraph.async.wire.TransactionRequest;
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
        TransactionRequest request = TransactionRequest.parse(InputFiles.bytes(file));
        try (var session = target.open(console, writer)) {
            TransactionReceipt receipt = session.operations()
                    .transact(writer.sender(), request)
                    .await()
                    .indefinitely();
            var result = receipt.result();
            console.receipt(
                    receipt,
                    Receipts.line(
                            request.dryRun() ? "would affect" : "affected",
                            result.affectedNodes(),
                            result.affectedEdges(),
                            receipt.commit()));
        }
        return ExitCode.OK;
    }
}
