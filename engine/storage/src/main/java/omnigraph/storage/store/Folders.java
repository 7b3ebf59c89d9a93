package omnigraph.storage.store;

import static java.nio.file.StandardOpenOption.READ;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Makes the folders of a graph durable. A synced file is still lost with any folder above it that was not. */
public final class Folders {
    private final Path root;
    private final Set<Path> durable = ConcurrentHashMap.newKeySet();

    public Folders(Path root) {
        this.root = root.toAbsolutePath();
    }

    /** Syncs a file, or the names in a folder. */
    public static void sync(Path path) throws IOException {
        try (DiskFile file = DiskFile.open(path, READ)) {
            file.syncWithMetadata();
        }
    }

    /** Makes the name of {@code path} durable. */
    public static void syncParent(Path path) throws IOException {
        sync(requireNonNull(path.getParent()));
    }

    /** Creates the folders above an absolute path. One that exists is synced once too: its maker may have died. */
    public void createParent(Path path) throws IOException {
        Path folder = path.getParent();
        if (folder == null || durable.contains(folder) || (!folder.startsWith(root) && Files.isDirectory(folder))) {
            return;
        }
        createParent(folder);
        Files.createDirectories(folder);
        syncName(folder);
        durable.add(folder);
    }

    /** For a new graph: any folder above it may have been made by an earlier attempt that died before syncing it. */
    public static void syncAbove(Path root) throws IOException {
        for (Path folder = root.getParent(); folder != null; folder = folder.getParent()) {
            if (folder.getParent() != null && Files.isWritable(folder.getParent())) {
                syncName(folder);
            }
        }
    }

    private static void syncName(Path folder) throws IOException {
        try {
            if (folder.getParent() != null) {
                syncParent(folder);
            }
        } catch (AccessDeniedException _) {
            // A graph may be given a folder inside one that it cannot list.
        }
    }
}
