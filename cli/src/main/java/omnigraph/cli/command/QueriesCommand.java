package omnigraph.cli.command;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import omnigraph.async.cluster.QueryListing;
import omnigraph.cli.output.Console;
import omnigraph.cli.output.Printable;
import omnigraph.cluster.Cluster;
import omnigraph.cluster.Finding;
import omnigraph.cluster.StoredQueries;
import omnigraph.cluster.StoredQuery;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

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
        @Option(names = "--graph", required = true, paramLabel = "ID", description = "The graph.")
        String graph;

        @Override
        int run(Console console) throws IOException {
            Collection<StoredQuery> queries =
                    cluster().queriesOf(graph).usable().values();
            console.result(
                    new QueryListing(queries),
                    queries.stream().map(Listing::describe).collect(Collectors.joining("\n")));
            return ExitCode.OK;
        }

        private static String describe(StoredQuery query) {
            String parameters = query.parameters().stream()
                    .map(parameter ->
                            "$%s: %s%s".formatted(parameter.name(), parameter.type(), parameter.nullable() ? "?" : ""))
                    .collect(Collectors.joining(", "));
            return Printable.line(
                    "%-8s  %s(%s)".formatted(query.mutation() ? "mutation" : "read", query.name(), parameters));
        }
    }

    @Command(
            name = "validate",
            description = "Compile the applied queries against their graphs' schemas.",
            footer = "  omnigraph queries validate --target fleet")
    static final class Validate extends ClusterCommand.OnCluster {
        record Checked(boolean ok, int queries, List<Finding> diagnostics) {}

        @Option(names = "--graph", paramLabel = "ID", description = "Default: every graph.")
        @Nullable
        String graph;

        @Override
        int run(Console console) throws IOException {
            Cluster cluster = cluster();
            List<Finding> findings = new ArrayList<>();
            int usable = 0;
            for (String id : graph == null ? cluster.graphIds() : List.of(graph)) {
                StoredQueries queries = cluster.queriesOf(id);
                usable += queries.usable().size();
                findings.addAll(queries.findings(id));
            }
            var checked = new Checked(findings.isEmpty(), usable + findings.size(), findings);
            return report(
                    console,
                    checked,
                    checked.ok,
                    findings,
                    Stream.of("%d usable, %d broken".formatted(usable, findings.size())));
        }
    }
}
