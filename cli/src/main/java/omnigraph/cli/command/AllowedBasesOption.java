package omnigraph.cli.command;

import java.util.ArrayList;
import java.util.List;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.external.AllowedBases;
import picocli.CommandLine.Option;

/** Where {@code load csv} may read, and external Blobs may lie. */
final class AllowedBasesOption {
    @Option(
            names = "--allow-base",
            paramLabel = "URI",
            description =
                    "Allow external Blobs and `load csv` under this http(s):// or, unless serving, file:// URI. May be repeated.")
    List<String> uris = new ArrayList<>();

    GraphOptions applyTo(GraphOptions options) {
        return options.withAllowedBases(AllowedBases.of(uris));
    }
}
