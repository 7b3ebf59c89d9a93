package omnigraph.cli.command;

import java.io.IOException;
import omnigraph.cli.output.Console;
import omnigraph.cli.output.LintOutput;
import omnigraph.cli.output.SourceText;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.lint.Linter;
import omnigraph.compiler.schema.SchemaCompiler;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "lint",
        description = "Check queries against a schema without running them. --json also describes each one.",
        footer = {
            "  omnigraph lint --query conf/demo/queries.gq --schema conf/demo/schema.pg",
            "  omnigraph lint --query conf/demo/queries.gq --target modes.omni --json"
        })
@SuppressWarnings("NullAway.Init")
public final class LintCommand extends ReportingCommand {
    private static final int HAS_ERRORS = 1;

    @ArgGroup(multiplicity = "1")
    SourceOptions source;

    @Option(
            names = "--schema",
            paramLabel = "FILE",
            description = "A .pg file, or - for stdin. Default: the target's schema.")
    @Nullable
    String schemaFile;

    @Mixin
    TargetOption target;

    @Override
    int run(Console console) throws IOException {
        SourceText queries = source.read();
        Catalog catalog =
                SchemaCompiler.compile(compiling(schema(console)).text()).catalog();
        var output = new LintOutput(queries, Linter.lint(catalog, queries.text()));
        console.result(output, output.text());
        return output.report().hasErrors() ? HAS_ERRORS : ExitCode.OK;
    }

    private SourceText schema(Console console) throws IOException {
        if (schemaFile != null) {
            refuseIf(target.target != null || target.graph != null, "give --schema or --target, not both");
            return InputFiles.source(schemaFile);
        }
        refuseIf(target.target == null, "give --schema FILE, or a graph with --target");
        try (var graph = target.open(console)) {
            return new SourceText("<schema>", graph.schema(null).text("schema_source"));
        }
    }
}
