package omnigraph.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import omnigraph.cli.command.AccessCommand;
import omnigraph.cli.command.BlobCommand;
import omnigraph.cli.command.BranchCommand;
import omnigraph.cli.command.ChangesCommand;
import omnigraph.cli.command.CleanupCommand;
import omnigraph.cli.command.ClusterCommand;
import omnigraph.cli.command.CommitCommand;
import omnigraph.cli.command.DemoCommand;
import omnigraph.cli.command.DiffCommand;
import omnigraph.cli.command.EmbedCommand;
import omnigraph.cli.command.ExportCommand;
import omnigraph.cli.command.GraphsCommand;
import omnigraph.cli.command.IndexCommand;
import omnigraph.cli.command.InitCommand;
import omnigraph.cli.command.LintCommand;
import omnigraph.cli.command.LoadCommand;
import omnigraph.cli.command.McpCommand;
import omnigraph.cli.command.MutateCommand;
import omnigraph.cli.command.OptimizeCommand;
import omnigraph.cli.command.PolicyCommand;
import omnigraph.cli.command.QueriesCommand;
import omnigraph.cli.command.QueryCommand;
import omnigraph.cli.command.RepairCommand;
import omnigraph.cli.command.SchemaCommand;
import omnigraph.cli.command.ServeCommand;
import omnigraph.cli.command.SkillCommand;
import omnigraph.cli.command.SnapshotCommand;
import omnigraph.cli.command.TransactionCommand;
import omnigraph.cli.command.UpgradeCommand;
import omnigraph.cli.command.UsageErrors;
import omnigraph.cli.command.VersionCommand;
import omnigraph.cli.log.LogProvider;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

@Command(
        name = "omnigraph",
        description = "A typed property graph with Blobs, on Lance.",
        versionProvider = VersionCommand.class,
        footerHeading = "%nExamples:%n",
        footer = {"  omnigraph demo", "  omnigraph query --help"})
public final class Main {
    private static final List<Class<?>> COMMANDS = List.of(
            DemoCommand.class,
            InitCommand.class,
            LoadCommand.class,
            ExportCommand.class,
            EmbedCommand.class,
            QueryCommand.class,
            MutateCommand.class,
            TransactionCommand.class,
            BlobCommand.class,
            BranchCommand.class,
            CommitCommand.class,
            DiffCommand.class,
            ChangesCommand.class,
            LintCommand.class,
            SchemaCommand.class,
            ClusterCommand.class,
            PolicyCommand.class,
            QueriesCommand.class,
            GraphsCommand.class,
            AccessCommand.class,
            SnapshotCommand.class,
            OptimizeCommand.class,
            IndexCommand.class,
            CleanupCommand.class,
            RepairCommand.class,
            UpgradeCommand.class,
            ServeCommand.class,
            McpCommand.class,
            SkillCommand.class,
            VersionCommand.class);

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the release.")
    boolean version;

    private Main() {}

    public static void main(String[] args) {
        System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8));
        System.exit(run(args));
    }

    static int run(Map<String, String> environment, String... args) {
        return ScopedValue.where(Environment.VARIABLES, environment).call(() -> run(args));
    }

    static int run(String... args) {
        LogProvider.choose();
        String[] words = LeadingOptions.movedBehindCommand(args);
        return withCommands(words.length == 0 ? "" : words[0])
                .setOut(new PrintWriter(System.out, true, UTF_8))
                .setUsageHelpWidth(100)
                // An argument that starts with @ is the user's text, not the name of a file of arguments.
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler(new UsageErrors())
                .execute(words);
    }

    /** Only the named one, if there is such: reading the options of all takes longer than most commands do. */
    private static CommandLine withCommands(String name) {
        List<Class<?>> named = COMMANDS.stream()
                .filter(command -> command.getAnnotation(Command.class).name().equals(name))
                .toList();
        var main = new CommandLine(new Main());
        (named.isEmpty() ? COMMANDS : named).forEach(command -> main.addSubcommand(new CommandLine(command)));
        return main;
    }
}
