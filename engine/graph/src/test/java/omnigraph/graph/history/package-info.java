/**
 * Concurrent clients on real threads and processes, and a check that what they were told fits one serial order.
 *
 * <p>The graph's history gives the order of the commits, so there is nothing to search for: each call is replayed on a
 * model, and must have the answer that it got.
 */
package omnigraph.graph.history;
