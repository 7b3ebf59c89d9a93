/**
 * Clusters as code. A {@link omnigraph.cluster.Deployment} is what the files ask for, a {@link omnigraph.cluster.Cluster}
 * plans and applies it, and a {@link omnigraph.cluster.Fleet} keeps the applied graphs open for a server.
 *
 * <p>The ledger says which graphs exist, and holds the lock; it changes only by creating its next revision. Each graph's
 * own log says which release is active. So an apply that stops halfway is settled by reading logs, never by replay.
 */
@NullMarked
package omnigraph.cluster;

import org.jspecify.annotations.NullMarked;
