package omnigraph.cli.command;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import omnigraph.async.LoadData;
import omnigraph.async.Operations;
import omnigraph.async.wire.Load;
import omnigraph.async.wire.LoadRequest;
import omnigraph.cli.output.Console;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

@Command(
        name = "load",
        description = "Load JSON lines or CSV as one commit.",
        footer = {
            "  omnigraph load --target modes.omni --data conf/demo/data.jsonl --mode append",
            "  omnigraph load --target modes.omni --data notes.csv --type Note --mode upsert",
            "  gzip -dc more.jsonl.gz | omnigraph load --target modes.omni --data - --mode merge"
        })
@SuppressWarnings("NullAway.Init")
public final class LoadCommand extends ReportingCommand {
    @Mixin
    TargetOption target;

    @Option(names = "--data", required = true, paramLabel = "FILE", description = "The records, or - for stdin.")
    String data;

    @Option(
            names = "--mode",
            required = true,
            paramLabel = "MODE",
            converter = Mode.class,
            description = {
                "append: add, and fail on an id that exists.",
                "merge: add, or replace the entity with that id.",
                "upsert: add, or set only the given properties.",
                "overwrite: replace every type that the data has."
            })
    String mode;

    @Option(names = "--branch", paramLabel = "NAME", description = "Default: main.")
    @Nullable
    String branch;

    @Option(names = "--from", paramLabel = "BRANCH", description = "Start --branch here, if it does not exist.")
    @Nullable
    String from;

    @Mixin
    LoadFormatOptions format = new LoadFormatOptions();

    @Mixin
    WriterOptions writer;

    @Mixin
    AllowedBasesOption bases = new AllowedBasesOption();

    @Option(names = "--yes", description = "Accepted for scripts. Nothing is asked about a local graph.")
    boolean yes;

    @Override
    int run(Console console) throws IOException {
        var request = LoadRequest.of(branch, from, mode, format.of(data));
        try (var session = target.open(console, options -> bases.applyTo(options.withWriteMode(writer.mode.value)))) {
            Load load = load(session.operations(), request, console);
            console.receipt(load, Receipts.line("loaded", sum(load.nodes()), sum(load.edges()), load.commit()));
        }
        return ExitCode.OK;
    }

    private Load load(Operations operations, LoadRequest request, Console console) throws IOException {
        try (InputStream records = console.withProgress(InputFiles.open(data), new File(data).length())) {
            return operations
                    .load(writer.sender(), request, new LoadData.Local(records, 0))
                    .await()
                    .indefinitely();
        }
    }

    static final class Mode implements ITypeConverter<String> {
        @Override
        public String convert(String word) {
            try {
                LoadRequest.modeOf(word);
                return word;
            } catch (GraphException unknown) {
                throw new TypeConversionException(unknown.getMessage());
            }
        }
    }

    private static long sum(Map<String, Long> countByType) {
        return countByType.values().stream().mapToLong(Long::longValue).sum();
    }
}
