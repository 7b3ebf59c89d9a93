/**
 * Every operation, once: authorize, admit, run on a pool. HTTP and the command line are thin doors onto {@link
 * omnigraph.async.Operations}.
 *
 * <p>Nothing here blocks its caller, and no worker waits for a client. A result may arrive on any thread. A permit is
 * released when its work ends, not when its caller leaves.
 */
@NullMarked
package omnigraph.async;

import org.jspecify.annotations.NullMarked;
