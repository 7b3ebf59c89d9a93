/** The operations on a cluster, and on the stored queries that it gives its graphs. */
@NullMarked
package omnigraph.async.cluster;

import org.jspecify.annotations.NullMarked;
