package omnigraph.cli.command;

import omnigraph.cli.place.Place;
import omnigraph.cli.place.Targets;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where a command works. */
class PlaceOptions {
    @Option(
            names = {"--target", "--store", "--server"},
            paramLabel = "TARGET",
            description = "A folder, an s3:// or az:// URI, or a server's URL.")
    @Nullable
    String target;

    @Option(names = "--graph", paramLabel = "ID", description = "Which graph, of a server or a cluster.")
    @Nullable
    String graph;

    final Place place() {
        if (target == null) {
            throw new Misuse("name a graph, a cluster or a server with --target");
        }
        try {
            return Targets.resolve(target, graph);
        } catch (GraphException e) {
            throw new Misuse("--target: " + e.getMessage());
        }
    }
}
