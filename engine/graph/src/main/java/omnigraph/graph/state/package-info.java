/**
 * What the commit log says, as one immutable value.
 *
 * <p>The log is a sequence of entries, each a list of {@link omnigraph.graph.state.Event}s. A {@link
 * omnigraph.graph.state.GraphState} is the result of applying them in order, from the start or from a checkpoint. Every
 * process that has read up to the same entry holds an equal state, and nothing else decides what is visible.
 */
@NullMarked
package omnigraph.graph.state;

import org.jspecify.annotations.NullMarked;
