/**
 * The HTTP server: who is calling, which route they mean, and moving bodies at the client's pace.
 *
 * <p>Each connection belongs to one event loop, and everything about it is touched only there. A request that needs
 * only cached state is answered without leaving that thread, taking a lock or setting a timer.
 */
@NullMarked
package omnigraph.dataplane;

import org.jspecify.annotations.NullMarked;
