package omnigraph.cli.command;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import omnigraph.async.wire.Branches;
import omnigraph.async.wire.Migration;
import omnigraph.async.wire.Schema;
import omnigraph.cli.output.Console;
import omnigraph.cli.output.Printable;
import omnigraph.cli.output.SourceText;
import omnigraph.compiler.migration.MigrationPlan;
import omnigraph.graph.schema.DataLoss;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "schema",
        description = "Show or change a graph's schema.",
        subcommands = {SchemaCommand.Show.class, SchemaCommand.Plan.class, SchemaCommand.Apply.class},
        footerHeading = "%nExamples:%n",
        footer = "  omnigraph schema plan --target modes.omni --schema next.pg")
@SuppressWarnings("NullAway.Init")
public final class SchemaCommand {
    private static final int REFUSED = 1;

    private SchemaCommand() {}

    abstract static class OnBranch extends ReportingCommand {
        @Mixin
        TargetOption target;

        @Option(names = "--branch", paramLabel = "NAME", description = "Default: main.")
        @Nullable
        String branch;
    }

    abstract static class WithSource extends OnBranch {
        @Option(names = "--schema", required = true, paramLabel = "FILE", description = "A .pg file, or - for stdin.")
        String schema;
    }

    @Command(
            name = "show",
            description = "Print the schema as it was written.",
            footer = "  omnigraph schema show --target modes.omni > next.pg")
    static final class Show extends OnBranch {

        @Override
        int run(Console console) throws IOException {
            try (var session = target.open(console)) {
                Schema schema =
                        session.operations().schema(null, branch).await().indefinitely();
                // Unchanged, since it is meant to be saved and applied again.
                console.result(schema, schema.source().replaceFirst("\n\\z", ""));
            }
            return ExitCode.OK;
        }
    }

    @Command(
            name = "plan",
            description = "List the steps to a new schema, and any that cannot be taken.",
            footer = "  omnigraph schema plan --target modes.omni --schema next.pg")
    static final class Plan extends WithSource {

        @Override
        int run(Console console) throws IOException {
            SourceText source = compiling(InputFiles.source(schema));
            try (var session = target.open(console)) {
                Migration migration = session.operations()
                        .planSchema(null, branch, source.text())
                        .await()
                        .indefinitely();
                console.result(migration, describe(migration.plan(), source));
                return migration.plan().isSupported() ? ExitCode.OK : REFUSED;
            }
        }

        private static String describe(MigrationPlan plan, SourceText source) {
            List<String> lines = new ArrayList<>();
            plan.steps().forEach(step -> lines.add(Printable.line(step.describe())));
            plan.warnings().forEach(warning -> lines.add(source.explain("warning", warning)));
            plan.refusals().forEach(refusal -> lines.add(source.explain("error", refusal)));
            return lines.isEmpty() ? "no changes" : String.join("\n", lines);
        }
    }

    @Command(
            name = "apply",
            description = "Change the schema, as one commit.",
            footer = "  omnigraph schema apply --target modes.omni --schema next.pg")
    static final class Apply extends WithSource {

        @Option(names = "--allow-data-loss", description = "Drop types and properties even if they hold data.")
        boolean allowDataLoss;

        @Mixin
        WriterOptions writer;

        @Override
        int run(Console console) throws IOException {
            String source = compiling(InputFiles.source(schema)).text();
            try (var session = target.open(console, writer)) {
                Migration migration = session.operations()
                        .applySchema(
                                writer.sender(),
                                Branches.orMain(branch),
                                source,
                                allowDataLoss ? DataLoss.ALLOWED : DataLoss.REFUSED)
                        .await()
                        .indefinitely();
                migration.plan().steps().forEach(step -> console.note(step.describe()));
                String steps = Console.count(migration.plan().steps().size(), "step");
                console.receipt(
                        migration,
                        migration.commit() == null
                                ? "no changes"
                                : "applied " + steps + " in commit "
                                        + migration.commit().id());
            }
            return ExitCode.OK;
        }
    }
}
