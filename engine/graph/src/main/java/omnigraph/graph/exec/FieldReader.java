package omnigraph.graph.exec;

import omnigraph.compiler.catalog.Property;
import omnigraph.graph.table.TableReader;
import omnigraph.planner.Costs;
import omnigraph.storage.column.Column;
import org.jspecify.annotations.Nullable;

/** Reads a property of a variable of one type. It copies values only when a batch's rows lie in several files. */
final class FieldReader implements Evaluator {
    private final Execution execution;
    private final TableReader reader;
    private final int variable;
    private final Property column;
    private @Nullable Column gathered;

    FieldReader(Execution execution, TableReader reader, int variable, Property column) {
        this.execution = execution;
        this.reader = reader;
        this.variable = variable;
        this.column = column;
    }

    @Override
    public View evaluate(Batch batch) {
        int[] rows = batch.entities(variable);
        TableReader.FileColumn stored = reader.inOneFile(column, rows, batch.size());
        if (stored != null) {
            return new View(stored.values(), rows, stored.firstRow());
        }
        if (gathered == null) {
            gathered = Column.of(column.type(), batch.size());
        }
        execution.work((long) Costs.HASH * batch.size());
        gathered.clear();
        reader.gather(column, rows, batch.size(), gathered);
        return View.dense(gathered);
    }
}
