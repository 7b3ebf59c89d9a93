package omnigraph.cluster;

import com.github.f4b6a3.ulid.UlidCreator;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.function.Function;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import org.jspecify.annotations.Nullable;

/** The graphs under a storage root. */
final class GraphFolders {
    static final String FOLDER = "graphs", SUFFIX = ".omni";

    private final Path root;
    private final GraphOptions options;
    private final Function<String, @Nullable Graph> served;

    /** {@code served} gives a handle that this process has open, which may be the graph's single writer. */
    GraphFolders(Path root, GraphOptions options, Function<String, @Nullable Graph> served) {
        this.root = root;
        this.options = options;
        this.served = served;
    }

    Path path(String id) {
        return root.resolve(FOLDER).resolve(id + SUFFIX);
    }

    boolean exists(String id) {
        return Graph.exists(path(id));
    }

    <T extends @Nullable Object> T with(String id, Function<Graph, T> work) {
        Graph open = served.apply(id);
        if (open != null) {
            return work.apply(open);
        }
        try (Graph graph = Graph.open(path(id), options)) {
            return work.apply(graph);
        }
    }

    /** The digest that the graph's log names. Null if there is no such graph, or nothing was deployed to it. */
    @Nullable
    String activeRelease(String id) {
        return exists(id)
                ? this.<@Nullable String>with(id, graph -> graph.releases().active())
                : null;
    }

    void create(String id, String schema) {
        Graph.create(path(id), schema, options).close();
    }

    /** The graph is gone in one step, and its files after. */
    void delete(String id) {
        Path trash = root.resolve(ClusterStore.FOLDER).resolve("trash");
        try {
            if (Files.exists(path(id), LinkOption.NOFOLLOW_LINKS)) {
                Files.move(
                        path(id),
                        Files.createDirectories(trash)
                                .resolve(UlidCreator.getUlid().toString()),
                        StandardCopyOption.ATOMIC_MOVE);
                MoreFiles.deleteRecursively(trash, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        } catch (IOException e) {
            throw new GraphException(ErrorCode.STORAGE_FAILED, "cannot delete %s: %s".formatted(path(id), e), e);
        }
    }
}
