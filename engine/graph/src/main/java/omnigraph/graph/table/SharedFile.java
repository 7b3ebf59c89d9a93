package omnigraph.graph.table;

import omnigraph.storage.lance.DataFile;

/**
 * A data file, as every version and branch in this process knows it.
 *
 * @param serial a positive number that no other file has in this process
 */
public record SharedFile(DataFile data, int serial) {

    /** A copy for a cache key to hold, which must not keep the file in use. */
    SharedFile untracked() {
        return new SharedFile(data, serial);
    }
}
