package omnigraph.cli.command;

import java.io.IOException;
import java.io.InputStream;
import omnigraph.async.wire.LoadRequest;
import omnigraph.cli.client.GraphClient;
import omnigraph.cli.output.Body;
import omnigraph.cli.output.Console;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.load.LoadMode;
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

    @Override
    int run(Console console) throws IOException {
        var request = LoadRequest.of(branch, from, mode, format.of(data));
        if (request.loadMode() == LoadMode.OVERWRITE) {
            target.confirm(
                    console, "replace, on the branch %s, every type that the data has".formatted(request.branch()));
        }
        try (var graph = target.open(console, writer, bases)) {
            Body load = load(graph, request, console);
            console.receipt(load, Receipts.line("loaded", sum(load, "nodes"), sum(load, "edges"), load));
        }
        return ExitCode.OK;
    }

    private Body load(GraphClient graph, LoadRequest request, Console console) throws IOException {
        long length = InputFiles.length(data);
        try (InputStream records = console.withProgress(InputFiles.open(data), length)) {
            return graph.load(request, records, length);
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

    private static long sum(Body load, String kind) {
        return load.objects(kind).stream()
                .mapToLong(type -> type.number("entities_loaded"))
                .sum();
    }
}
