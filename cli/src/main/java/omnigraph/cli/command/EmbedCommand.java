package omnigraph.cli.command;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.async.wire.Wire;
import omnigraph.cli.output.Console;
import omnigraph.cli.output.StandardOutput;
import omnigraph.cli.output.WholeFile;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.schema.SchemaCompiler;
import omnigraph.graph.embed.Embedder;
import omnigraph.graph.embed.Embedders;
import omnigraph.graph.load.EmbeddedFile;
import omnigraph.graph.load.EmbeddedFile.Job;
import omnigraph.graph.load.VectorChoice;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
        name = "embed",
        description = {
            "Fill the missing @embed vectors of a JSONL file. It opens no graph.",
            "OMNIGRAPH_EMBED_PROVIDER names the provider: openai, openai-compatible, gemini or mock."
        },
        footer = {
            "  omnigraph embed --schema schema.pg --input raw.jsonl --output seed.jsonl",
            "  omnigraph embed --seed seed.jsonl --reembed-all --select Note:slug=tides"
        })
public final class EmbedCommand extends ReportingCommand {
    private static final String STREAM = "-";

    @Option(names = "--input", paramLabel = "FILE", description = "The records, or - for stdin.")
    @Nullable
    String input;

    @Option(names = "--output", paramLabel = "FILE", description = "It appears only when it is whole. - is stdout.")
    @Nullable
    String output;

    @Option(names = "--seed", paramLabel = "FILE", description = "Both the input and the output.")
    @Nullable
    String seed;

    @Option(names = "--schema", paramLabel = "FILE", description = "Default, with --seed: schema.pg beside it.")
    @Nullable
    String schema;

    @Option(names = "--reembed-all", description = "Also replace the vectors that are there.")
    boolean replace;

    @Option(names = "--clean", description = "Remove the vectors instead. It needs no provider.")
    boolean clean;

    @Option(names = "--type", paramLabel = "TYPE", description = "Only records of this type. May be repeated.")
    List<String> types = new ArrayList<>();

    @Option(
            names = "--select",
            paramLabel = "TYPE:PROPERTY=VALUE",
            description = "Only these records. May be repeated.")
    List<String> selectors = new ArrayList<>();

    @Override
    int run(Console console) throws IOException {
        refuseIf(
                seed == null ? input == null || output == null || schema == null : input != null || output != null,
                "give --input, --output and --schema, or else --seed");
        refuseIf(STREAM.equals(seed), "--seed rewrites a file; for a pipe, give --input - --output -");
        refuseIf(replace && clean, "give --reembed-all or --clean, not both");
        String from = Objects.requireNonNullElse(input, seed);
        String to = Objects.requireNonNullElse(output, seed);
        refuseIf(json && to.equals(STREAM), "--json needs stdout, so give --output a file");

        String schemaFile =
                schema == null ? Path.of(from).resolveSibling("schema.pg").toString() : schema;
        Catalog catalog = SchemaCompiler.compile(
                        compiling(InputFiles.source(schemaFile)).text())
                .catalog();
        var choice = new VectorChoice(catalog, types, selectors);
        Job job = clean ? Job.REMOVE : replace ? Job.REPLACE : Job.FILL;
        Embedder embedder = clean ? Embedder.NONE : requireEmbedder();
        long recordMaxBytes = Limits.fromEnvironment(System.getenv()).get(Limit.LOAD_RECORD_MAX_BYTES);
        try (InputStream records = console.withProgress(InputFiles.open(from), new File(from).length());
                var result = new EmbeddedFile(records, recordMaxBytes, choice, job, embedder)) {
            if (to.equals(STREAM)) {
                result.transferTo(new StandardOutput());
                console.note(summary(result.counts()));
            } else {
                WholeFile.write(result, Path.of(to));
                console.receipt(wire(result.counts()), summary(result.counts()));
            }
        }
        return ExitCode.OK;
    }

    private static Embedder requireEmbedder() {
        Embedder embedder = new Embedders(System.getenv()).byDefault();
        if (!embedder.isConfigured()) {
            throw GraphException.invalidInput("no embedding provider is configured; set OMNIGRAPH_EMBED_PROVIDER");
        }
        return embedder;
    }

    private String summary(EmbeddedFile.Counts counts) {
        return "%s %s in %s%s"
                .formatted(
                        clean ? "removed" : "embedded",
                        Console.count(clean ? counts.removed() : counts.embedded(), "vector"),
                        Console.count(counts.records(), "record"),
                        counts.withoutText() == 0
                                ? ""
                                : "; %d stay missing for want of text".formatted(counts.withoutText()));
    }

    private static Wire wire(EmbeddedFile.Counts counts) {
        return json -> {
            json.writeNumberField("records", counts.records());
            json.writeNumberField("embedded", counts.embedded());
            json.writeNumberField("removed", counts.removed());
            json.writeNumberField("without_text", counts.withoutText());
        };
    }
}
