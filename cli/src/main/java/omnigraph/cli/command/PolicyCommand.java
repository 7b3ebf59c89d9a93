package omnigraph.cli.command;

import java.io.IOException;
import omnigraph.cli.output.Console;
import omnigraph.cli.output.PolicyAnswer;
import omnigraph.cli.output.PolicyTestReport;
import omnigraph.cli.output.Printable;
import omnigraph.cli.output.SourceText;
import omnigraph.policy.Access;
import omnigraph.policy.Action;
import omnigraph.policy.Policy;
import omnigraph.policy.PolicyCase;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
        name = "policy",
        description = "Check a policy, test it, or ask it a question.",
        subcommands = {PolicyCommand.Validate.class, PolicyCommand.Test.class, PolicyCommand.Explain.class},
        footerHeading = "%nExamples:%n",
        footer =
                "  omnigraph policy explain --policy conf/demo/policy.yaml --actor default --action change --branch main")
@SuppressWarnings("NullAway.Init")
public final class PolicyCommand {
    private static final int FAILED = 1;

    private PolicyCommand() {}

    abstract static class OnPolicy extends ReportingCommand {
        @ArgGroup(multiplicity = "1")
        PolicyOptions policy;
    }

    @Command(
            name = "validate",
            description = "Check a policy without serving it.",
            footer = "  omnigraph policy validate --policy conf/demo/policy.yaml")
    static final class Validate extends OnPolicy {
        @Override
        int run(Console console) throws IOException {
            Policy checked = policy.read();
            console.result(
                    json -> {
                        json.writeBooleanField("ok", true);
                        json.writeNumberField("rules", checked.ruleCount());
                        json.writeNumberField("actors", checked.actorCount());
                    },
                    "valid: %s, %s"
                            .formatted(
                                    Console.count(checked.ruleCount(), "rule"),
                                    Console.count(checked.actorCount(), "actor")));
            return ExitCode.OK;
        }
    }

    @Command(
            name = "test",
            description = "Compare a policy's answers with those that a file expects.",
            footer = "  omnigraph policy test --policy policy.yaml --tests policy.tests.yaml")
    static final class Test extends OnPolicy {
        @Option(names = "--tests", required = true, paramLabel = "FILE", description = "The cases, or - for stdin.")
        String tests;

        @Override
        int run(Console console) throws IOException {
            Policy tested = policy.read();
            SourceText source = InputFiles.source(tests);
            var report = PolicyTestReport.of(tested, PolicyCase.parse(source.text(), InputFiles.name(tests)));
            console.result(report, report.text());
            return report.failures().isEmpty() ? ExitCode.OK : FAILED;
        }
    }

    @Command(
            name = "explain",
            description = "Say whether an actor may do something, and by which rules.",
            footer =
                    "  omnigraph policy explain --policy policy.yaml --actor ingest --action branch_merge --target-branch main")
    static final class Explain extends OnPolicy {
        @Option(
                names = "--actor",
                required = true,
                paramLabel = "ACTOR",
                description = "A token's actor, or principal:SUB.")
        String actor;

        @Option(
                names = "--action",
                required = true,
                paramLabel = "ACTION",
                description = "As a policy spells it, such as read or branch_merge.")
        Action action;

        @Option(names = "--branch", paramLabel = "NAME", description = "What branch_scope tests. Default: none.")
        @Nullable
        String branch;

        @Option(
                names = "--target-branch",
                paramLabel = "NAME",
                description = "What target_branch_scope tests. Default: none.")
        @Nullable
        String targetBranch;

        @Override
        int run(Console console) throws IOException {
            var answer = PolicyAnswer.of(policy.read(), new Access(actor, action, branch, targetBranch));
            console.result(answer, Printable.line(answer.text()));
            return ExitCode.OK;
        }
    }
}
