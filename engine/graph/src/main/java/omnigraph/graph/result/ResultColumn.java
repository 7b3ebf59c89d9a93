package omnigraph.graph.result;

import java.util.List;
import omnigraph.compiler.type.ValueType;

/** One item of a query's {@code return}. */
public sealed interface ResultColumn {
    String name();

    record Value(String name, ValueType type) implements ResultColumn {}

    /** A whole node. A batch has one column for each of its fields. */
    record Node(String name, List<Value> fields) implements ResultColumn {}
}
