package omnigraph.cli.command;

import java.io.IOException;
import java.util.Objects;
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

    @ArgGroup(multiplicity = "1")
    SchemaOptions schema;

    static final class SchemaOptions {
        @Option(names = "--schema", paramLabel = "FILE", description = "A .pg file, or - for stdin.")
        @Nullable
        String file;

        @ArgGroup(exclusive = false)
        @Nullable
        TargetOption target;
    }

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
        if (schema.target == null) {
            return InputFiles.source(Objects.requireNonNull(schema.file));
        }
        try (var session = schema.target.open(console)) {
            return new SourceText(
                    "<schema>",
                    session.operations()
                            .schema(null, null)
                            .await()
                            .indefinitely()
                            .source());
        }
    }
}
