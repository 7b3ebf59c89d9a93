package omnigraph.cluster;

import com.github.f4b6a3.ulid.UlidCreator;
import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.function.Function;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.storage.Root;
import omnigraph.storage.log.CommitLog;
import omnigraph.storage.store.ObjectStore;
import org.jspecify.annotations.Nullable;

/** The graphs under a storage root. */
final class GraphFolders {
    static final String FOLDER = "graphs", SUFFIX = ".omni";
    private static final String TRASH = ClusterStore.FOLDER + "/trash";
    private static final int DELETED_AT_ONCE = 1000;

    private final Root root;
    private final GraphOptions options;
    private final Function<String, @Nullable Graph> served;

    /** {@code served} gives a handle that this process has open, which may be the graph's single writer. */
    GraphFolders(Root root, GraphOptions options, Function<String, @Nullable Graph> served) {
        this.root = root;
        this.options = options;
        this.served = served;
    }

    Root path(String id) {
        return root.child(FOLDER + "/" + id + SUFFIX);
    }

    boolean exists(String id) {
        return Graph.exists(path(id));
    }

    /** Whether its deletion is complete. */
    boolean isGone(String id) {
        return switch (path(id)) {
            case Root.Folder _ -> !exists(id);
            case Root.Cloud cloud -> cloud.objects().list("", "", 1).isEmpty();
        };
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

    /** The graph ceases to exist in one step, and its files go after. {@code checkHeld} throws if that must stop. */
    void delete(String id, Runnable checkHeld) {
        switch (path(id)) {
            case Root.Folder(Path folder) -> deleteFolder(folder);
            case Root.Cloud cloud -> {
                ObjectStore objects = cloud.objects();
                CommitLog.end(objects);
                for (List<ObjectStore.Item> batch : Lists.partition(objects.inventory(""), DELETED_AT_ONCE)) {
                    checkHeld.run();
                    objects.sweep(batch);
                }
                if (!isGone(id)) {
                    throw new GraphException(
                            ErrorCode.WRITER_BUSY,
                            "a process was still writing to it; apply again to delete what it left");
                }
            }
        }
    }

    private static void deleteFolder(Path folder) {
        Path trash = folder.resolveSibling("../" + TRASH).normalize();
        try {
            if (Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
                Files.move(
                        folder,
                        Files.createDirectories(trash)
                                .resolve(UlidCreator.getUlid().toString()),
                        StandardCopyOption.ATOMIC_MOVE);
                MoreFiles.deleteRecursively(trash, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        } catch (IOException e) {
            throw new GraphException(ErrorCode.STORAGE_FAILED, "cannot delete %s: %s".formatted(folder, e), e);
        }
    }
}
