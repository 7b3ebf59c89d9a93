package omnigraph.graph.exec;

import java.util.List;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.ir.Variable;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;
import omnigraph.planner.Costs;
import omnigraph.storage.column.Column;

/** Evaluates what depends on which of its types a variable's entity has. */
final class MixedEdges {
    private final Execution execution;
    private final Variable variable;
    private final int[] firstRows;

    MixedEdges(Execution execution, Variable variable) {
        this.execution = execution;
        this.variable = variable;
        this.firstRows = execution.firstRows(variable);
    }

    Evaluator typeName() {
        Column names = Column.of(Scalar.STRING, variable.types().size());
        variable.types().forEach(type -> names.add(type.name()));
        Selection types = new Selection();
        return batch -> {
            int[] rows = batch.entities(variable.id());
            int[] out = types.reserve(batch.size());
            for (int i = 0; i < batch.size(); i++) {
                out[i] = typeOf(rows[i]);
            }
            return new View(names, out, 0);
        };
    }

    /** {@code columns} has the property of each type. */
    Evaluator field(List<Property> columns, ValueType type) {
        Column out = Column.of(type, 0);
        int[] one = new int[1];
        return batch -> {
            int[] rows = batch.entities(variable.id());
            execution.work((long) Costs.HASH * batch.size());
            out.clear();
            for (int i = 0; i < batch.size(); i++) {
                int which = typeOf(rows[i]);
                one[0] = rows[i] - firstRows[which];
                execution.reader(variable.types().get(which)).gather(columns.get(which), one, 1, out);
            }
            return View.dense(out);
        };
    }

    private int typeOf(int row) {
        int type = 0;
        while (row >= firstRows[type + 1]) {
            type++;
        }
        return type;
    }
}
