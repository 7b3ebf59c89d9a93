/**
 * What the commit log says, as one immutable value.
 *
 * <p>The log is a sequence of entries, each a list of {@link omnigraph.graph.state.Event}s. A {@link
 * omnigraph.graph.state.GraphState} is the result of applying them in order, from the start or from a checkpoint, and
 * nothing else decides what is visible.
 *
 * <p>Its {@link omnigraph.graph.state.Ledger} holds every branch, and every commit with its changes. The tables of a
 * commit, its {@link omnigraph.graph.state.Head}, are derived from that on demand: an {@link
 * omnigraph.graph.state.Anchor} at or before the commit, and the changes since. Two heads of one commit hold the same
 * entities, though not always in the same files.
 */
@NullMarked
package omnigraph.graph.state;

import org.jspecify.annotations.NullMarked;
