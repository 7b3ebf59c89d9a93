/**
 * Turns text into vectors, through a provider that the operator has named. Without one, no text leaves the process.
 *
 * <p>A call may take a minute, so none is made on an event loop, a shared pool or the commit queue's thread. A query or
 * mutation that lacks a vector gives up before it runs, and starts again once its {@link TextVectors} have arrived.
 */
@NullMarked
package omnigraph.graph.embed;

import org.jspecify.annotations.NullMarked;
