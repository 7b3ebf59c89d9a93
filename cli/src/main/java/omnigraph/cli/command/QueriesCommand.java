package omnigraph.cli.command;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import omnigraph.cli.output.Body;
import omnigraph.cli.output.Console;
import omnigraph.cluster.Cluster;
import omnigraph.cluster.Config;
import omnigraph.cluster.Finding;
import omnigraph.cluster.StoredQueries;
import omnigraph.storage.Root;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

@Command(
        name = "queries",
        description = "List or check the stored queries that are applied to a cluster.",
        subcommands = {QueriesCommand.Listing.class, QueriesCommand.Validate.class},
        footerHeading = "%nExamples:%n",
        footer = "  omnigraph queries list --target fleet --graph routes")
@SuppressWarnings("NullAway.Init")
public final class QueriesCommand {
    private QueriesCommand() {}

    @Command(
            name = "list",
            description = "List a graph's stored queries, with their parameters.",
            footer = "  omnigraph queries list --target fleet --graph routes")
    static final class Listing extends ClusterCommand.OnCluster {

        @Override
        int run(Console console) throws IOException {
            if (target.target == null && spec.commandLine().getParseResult().hasMatchedOption("--config")) {
                target.target =
                        Config.rootOf(Root.of(folder.toAbsolutePath()), null).toString();
            }
            try (var graph = target.open(console)) {
                Body listing = graph.storedQueries();
                console.result(listing, listing.objects("queries").stream().map(Listing::describe));
            }
            return ExitCode.OK;
        }

        private static String describe(Body query) {
            String parameters = query.objects("params").stream()
                    .map(Listing::describeParameter)
                    .collect(joining(", "));
            return "%-8s  %s(%s)"
                    .formatted(query.flag("mutation") ? "mutation" : "read", query.text("name"), parameters);
        }

        private static String describeParameter(Body parameter) {
            String of = Stream.of("item_kind", "vector_dim")
                    .filter(parameter::has)
                    .map(key -> "(" + parameter.text(key) + ")")
                    .collect(joining());
            return "$%s: %s%s%s"
                    .formatted(
                            parameter.text("name"), parameter.text("kind"), of, parameter.flag("nullable") ? "?" : "");
        }
    }

    @Command(
            name = "validate",
            description = "Compile the applied queries against their graphs' schemas.",
            footer = "  omnigraph queries validate --target fleet")
    static final class Validate extends ClusterCommand.OnCluster {
        record Checked(boolean ok, int queries, List<Finding> diagnostics) {}

        @Override
        int run(Console console) throws IOException {
            Cluster cluster = cluster();
            List<Finding> findings = new ArrayList<>();
            int usable = 0;
            for (String id : target.graph == null ? cluster.graphIds() : List.of(target.graph)) {
                StoredQueries queries = cluster.queriesOf(id);
                usable += queries.usable().size();
                findings.addAll(queries.findings(id));
            }
            var checked = new Checked(findings.isEmpty(), usable + findings.size(), findings);
            return report(
                    console,
                    body(checked),
                    checked.ok,
                    Stream.of("%d usable, %d broken".formatted(usable, findings.size())));
        }
    }
}
