/**
 * Several instances of the engine on one {@linkplain omnigraph.graph.disk faulty disk}, checked against a model.
 *
 * <p>Each request writes under an actor of its own, so the log's entries tell which requests took effect and in
 * what order, whatever their callers were told. The {@link omnigraph.graph.simulation.Ledger} replays that order on the
 * model. A new kind of write, on any branch, is one row and one method in {@link omnigraph.graph.simulation.Workload}.
 */
package omnigraph.graph.simulation;
