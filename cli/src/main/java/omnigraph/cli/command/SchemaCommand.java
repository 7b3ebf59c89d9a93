package omnigraph.cli.command;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import omnigraph.async.wire.Branches;
import omnigraph.async.wire.SchemaRequest;
import omnigraph.cli.output.Body;
import omnigraph.cli.output.Console;
import omnigraph.cli.output.Printable;
import omnigraph.cli.output.SourceText;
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
            try (var graph = target.open(console)) {
                Body schema = graph.schema(branch);
                // Unchanged, since it is meant to be saved and applied again.
                console.result(schema, schema.text("schema_source").replaceFirst("\n\\z", ""));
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
            try (var graph = target.open(console)) {
                Body plan = graph.planSchema(new SchemaRequest(source.text(), Branches.orMain(branch), false));
                console.result(plan, describe(plan, source));
                return plan.flag("supported") ? ExitCode.OK : REFUSED;
            }
        }

        private static String describe(Body plan, SourceText source) {
            List<String> lines = new ArrayList<>();
            plan.objects("steps").forEach(step -> lines.add(Printable.line(step.text("description"))));
            plan.objects("warnings").forEach(warning -> lines.add(source.explain("warning", warning)));
            plan.objects("refusals").forEach(refusal -> lines.add(source.explain("error", refusal)));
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
            try (var graph = target.open(console, writer)) {
                Body migration = graph.applySchema(new SchemaRequest(source, Branches.orMain(branch), allowDataLoss));
                List<Body> steps = migration.objects("steps");
                steps.forEach(step -> console.note(step.text("description")));
                console.receipt(
                        migration,
                        migration.has("commit")
                                ? "applied " + Console.count(steps.size(), "step") + Receipts.ending(migration)
                                : "no changes");
            }
            return ExitCode.OK;
        }
    }
}
