package omnigraph.graph.table;

import omnigraph.storage.lance.DataFile;

/**
 * A data file, as every version and branch in this process knows it.
 *
 * @param serial a positive number that no other file has in this process
 */
public record SharedFile(DataFile data, int serial) {}
