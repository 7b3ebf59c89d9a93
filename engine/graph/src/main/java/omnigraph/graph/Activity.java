package omnigraph.graph;

/**
 * What one handle has done since it was opened, and what it holds.
 *
 * @param commits those that it published
 * @param entries the log entries that it published, each with a group of commits or some upkeep
 * @param position the newest entry that it knows of, by any process
 * @param cacheMisses the columns, indexes and adjacency that it had to decode
 */
public record Activity(
        long commits, long entries, long position, long cacheBytes, long cacheBudgetBytes, long cacheMisses) {}
