package omnigraph.cli.command;

import java.nio.file.Path;
import java.util.Objects;
import omnigraph.cluster.Cluster;
import omnigraph.cluster.Config;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.policy.Policy;
import omnigraph.storage.Root;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Option;

/** Where a policy is: in a file, or applied to a cluster. */
final class PolicyOptions {
    @Option(names = "--policy", required = true, paramLabel = "FILE", description = "A policy file.")
    @Nullable
    Path file;

    @ArgGroup(exclusive = false)
    @Nullable
    Applied applied;

    @SuppressWarnings("NullAway.Init")
    static final class Applied {
        @Option(
                names = {"--target", "--store", "--config"},
                required = true,
                paramLabel = "PATH",
                converter = GraphPath.class,
                description = "A cluster's storage root, or the folder of its cluster.yaml.")
        Root cluster;

        @Option(
                names = "--graph",
                paramLabel = "ID",
                description = "The graph whose applied policy is meant. Without it, the policy bound to `cluster`.")
        @Nullable
        String graph;

        Policy read() {
            Cluster at = Cluster.at(Config.rootOf(cluster, null));
            Policy policy = graph == null ? at.ownPolicy() : at.policyOf(graph);
            if (policy == null) {
                throw new GraphException(
                        ErrorCode.NOT_FOUND,
                        graph == null
                                ? "no policy is applied to the cluster itself; name one of its graphs with --graph: "
                                        + String.join(", ", at.graphIds())
                                : "no policy is applied to the graph '" + graph
                                        + "', so a server with tokens denies everything on it");
            }
            return policy;
        }
    }

    Policy read() {
        return applied == null ? Policy.read(Objects.requireNonNull(file)) : applied.read();
    }
}
