package omnigraph.graph.disk;

/**
 * What a sync is asked to make durable.
 *
 * @param path from the top of the disk
 * @param magic a file's first four bytes, which tell what an object is while it still has a passing name
 */
public record Synced(String path, String magic) {}
