package omnigraph.cli.command;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import omnigraph.cli.output.Console;
import omnigraph.cluster.Cluster;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.storage.Root;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "init",
        description = "Create an empty graph.",
        footer = "  omnigraph init modes.omni --schema conf/demo/schema.pg")
@SuppressWarnings("NullAway.Init")
public final class InitCommand extends ReportingCommand {
    @Parameters(
            paramLabel = "PATH",
            converter = GraphPath.class,
            description = "Its folder or s3:// or az:// URI, by custom NAME.omni.")
    Root root;

    @Option(names = "--schema", required = true, paramLabel = "FILE", description = "A .pg file, or - for stdin.")
    String schema;

    @Option(names = "--force", description = "Use a folder that holds other files. A graph is never overwritten.")
    boolean force;

    @Override
    int run(Console console) throws IOException {
        String source = compiling(InputFiles.source(schema)).text();
        Root cluster = Cluster.enclosing(root);
        if (cluster != null) {
            throw GraphException.invalidInput(
                    "%s is inside the cluster at %s; add the graph to cluster.yaml and run `omnigraph cluster apply`"
                            .formatted(root, cluster));
        }
        if (!force && !Graph.exists(root) && !isUnused(root)) {
            throw GraphException.invalidInput(root + " is not empty; name a new folder, or pass --force");
        }
        try (Graph graph = Graph.create(root, source, GraphOptions.defaults())) {
            String commit = graph.snapshot().commit().id();
            console.receipt(
                    body -> {
                        body.writeStringField("uri", root.toString());
                        body.writeStringField("graph_commit_id", commit);
                    },
                    "created " + root);
        }
        return ExitCode.OK;
    }

    /** Empty, but for what an earlier attempt left when it crashed or found the disk full. */
    private static boolean isUnused(Root root) throws IOException {
        if (!(root instanceof Root.Folder(Path folder))) {
            return root.objects().list("", "", 1).isEmpty();
        }
        if (!Files.isDirectory(folder)) {
            return true;
        }
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.allMatch(entry -> entry.endsWith("__manifest") || entry.endsWith(".staging"));
        }
    }
}
