package omnigraph.cli.command;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import omnigraph.async.wire.Wire;
import omnigraph.cli.client.ServerClient;
import omnigraph.cli.output.Body;
import omnigraph.cli.output.Console;
import omnigraph.cli.place.Place;
import omnigraph.cluster.Cluster;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "graphs",
        description = "List the graphs of a server or a cluster.",
        subcommands = GraphsCommand.Listing.class,
        footerHeading = "%nExamples:%n",
        footer = "  omnigraph graphs list --target https://graphs.fleet.example")
@SuppressWarnings("NullAway.Init")
public final class GraphsCommand {
    private GraphsCommand() {}

    @Command(
            name = "list",
            description = "Print the id of each graph that you may use.",
            modelTransformer = WithoutGraph.class,
            footer = {
                "  omnigraph graphs list --target https://graphs.fleet.example --catalog",
                "  omnigraph graphs list --target fleet"
            })
    static final class Listing extends ReportingCommand {
        @Mixin
        TargetOption target;

        @Option(names = "--catalog", description = "All of a server's graphs, with their states. It needs graph_list.")
        boolean catalog;

        @Override
        int run(Console console) throws IOException {
            target.refuseOnStorage(List.of("--catalog"));
            Body listing = switch (target.announce(console)) {
                case Place.Direct direct -> listing(Cluster.at(direct.root()).graphIds());
                case Place.Served served -> {
                    try (var server = new ServerClient(served.endpoint(), target.actor)) {
                        yield server.graphs(catalog);
                    }
                }
            };
            console.result(listing, listing.objects("graphs").stream().map(Listing::describe));
            return ExitCode.OK;
        }

        private static Body listing(List<String> ids) {
            return Body.of(json -> {
                json.writeArrayFieldStart("graphs");
                for (String id : ids) {
                    Wire.write(json, _ -> {
                        json.writeStringField("graph_id", id);
                        json.writeStringField("display_name", id);
                    });
                }
                json.writeEndArray();
            });
        }

        private static String describe(Body graph) {
            return Stream.of("graph_id", "state", "failure")
                    .filter(graph::has)
                    .map(graph::text)
                    .collect(joining("  "));
        }
    }
}
