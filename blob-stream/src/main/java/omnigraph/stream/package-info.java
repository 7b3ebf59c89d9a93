/**
 * A Blob as an HTTP response: conditions, ranges, and delivery at the client's pace.
 *
 * <p>Everything here runs on the request's event loop and never waits. A download holds one chunk and at most one
 * worker task, and no worker while it waits for the client. A buffer or lease is released only after the write or task
 * that uses it has ended. The server drops a stalled connection, which fails that write.
 */
@NullMarked
package omnigraph.stream;

import org.jspecify.annotations.NullMarked;
