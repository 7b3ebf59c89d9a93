package omnigraph.cli.command;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import omnigraph.async.wire.ExportRequest;
import omnigraph.cli.output.Console;
import omnigraph.cli.output.StandardOutput;
import omnigraph.cli.output.WholeFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "export",
        description = "Write a branch as the JSON lines that load reads.",
        footer = {
            "  omnigraph export --target modes.omni --out modes.jsonl",
            "  omnigraph export --target modes.omni --type Mode --type Darkens | gzip > modes.jsonl.gz"
        })
@SuppressWarnings("NullAway.Init")
public final class ExportCommand extends Subcommand {
    @Mixin
    TargetOption target;

    @Option(names = "--branch", paramLabel = "NAME", description = "Default: main.")
    @Nullable
    String branch;

    @Option(names = "--type", paramLabel = "TYPE", description = "Only this type. May be repeated.")
    List<String> types = new ArrayList<>();

    @Option(names = "--out", paramLabel = "FILE", description = "Instead of stdout. It appears only when it is whole.")
    @Nullable
    Path out;

    @Option(names = "--quiet", description = "Print nothing on stderr but errors.")
    boolean quiet;

    @Override
    Console console() {
        return new Console(false, quiet);
    }

    @Override
    int run(Console console) throws IOException {
        var request = ExportRequest.of(branch, types);
        try (var graph = target.open(console);
                InputStream records = graph.export(request)) {
            if (out == null || out.toString().equals("-")) {
                records.transferTo(new StandardOutput());
            } else {
                WholeFile.write(records, out);
            }
        }
        return ExitCode.OK;
    }
}
