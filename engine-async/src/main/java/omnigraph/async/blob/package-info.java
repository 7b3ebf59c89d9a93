/**
 * The operations on Blobs. None blocks its caller: what is in memory is answered on the calling thread, and the rest in
 * short tasks on the I/O pool. An upload's object is deleted unless its commit may have been published.
 */
@NullMarked
package omnigraph.async.blob;

import org.jspecify.annotations.NullMarked;
