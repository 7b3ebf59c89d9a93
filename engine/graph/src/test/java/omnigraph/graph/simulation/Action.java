package omnigraph.graph.simulation;

import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import omnigraph.graph.Graph;
import omnigraph.graph.state.Commit;
import omnigraph.graph.write.WriteOptions;

/**
 * One thing that a caller asks of the graph.
 *
 * @param call gives the commit, or null if it made none. It may be repeated
 * @param effect what that commit does to the model
 */
record Action(BiFunction<Graph, WriteOptions, Commit> call, UnaryOperator<Model> effect) {}
