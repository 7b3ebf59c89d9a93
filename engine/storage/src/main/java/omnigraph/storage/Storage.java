package omnigraph.storage;

import java.nio.file.Path;
import omnigraph.storage.cache.DiskCache;
import omnigraph.storage.lance.TableStore;
import omnigraph.storage.log.CommitLog;
import omnigraph.storage.store.ObjectStore;

/**
 * One handle on all the stores of one graph.
 *
 * @param location how messages name the graph
 * @param scratch a local folder for temporary files, which may not exist yet
 */
public record Storage(String location, CommitLog log, ObjectStore objects, TableStore tables, Path scratch) {

    public static Storage at(Root root) {
        return switch (root) {
            case Root.Folder(Path path) -> local(path);
            case Root.Cloud cloud -> at(cloud, DiskCache.ofProcess());
        };
    }

    /** With another cache than the process's own. */
    public static Storage at(Root.Cloud root, DiskCache cache) {
        String location = root.toString();
        ObjectStore remote = root.objects();
        ObjectStore objects = cache.over(remote, location);
        Path scratch = cache.scratch(location);
        return new Storage(location, CommitLog.on(remote), objects, TableStore.on(objects, scratch), scratch);
    }

    /** Whether a graph was ever created there. It makes nothing. */
    public static boolean exists(Root root) {
        return switch (root) {
            case Root.Folder(Path path) -> CommitLog.exists(path);
            case Root.Cloud cloud -> CommitLog.exists(cloud.objects());
        };
    }

    /** Creates the folder if need be. */
    public static Storage local(Path root) {
        return new Storage(
                root.toString(),
                CommitLog.local(root),
                ObjectStore.local(root),
                TableStore.local(root),
                root.resolve("scratch"));
    }

    public Storage withLog(CommitLog other) {
        return new Storage(location, other, objects, tables, scratch);
    }
}
