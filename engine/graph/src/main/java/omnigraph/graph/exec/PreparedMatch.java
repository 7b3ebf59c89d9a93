package omnigraph.graph.exec;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import omnigraph.compiler.ir.Relation;
import omnigraph.compiler.ir.Variable;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.table.Tables;
import omnigraph.planner.Bindings;
import omnigraph.planner.Planner;
import org.jspecify.annotations.Nullable;

/** The search for the targets of an update or a delete, planned and compiled. Immutable. */
public final class PreparedMatch {
    private final int target;
    private final Pipeline pipeline;
    private final List<TableStatistics.Size> sizes;

    private PreparedMatch(Relation rows, Variable target, Tables tables) {
        TableStatistics statistics = new TableStatistics(tables);
        this.target = target.id();
        this.pipeline = new Pipeline(Planner.plan(rows, Bindings.of(target), statistics));
        this.sizes = statistics.sizes();
    }

    /** Chooses a plan for tables like these. It may block. */
    public static PreparedMatch of(Relation rows, Variable target, Tables tables) {
        return new PreparedMatch(rows, target, tables);
    }

    /** As {@link PreparedRead#isStale}. */
    public boolean isStale(Tables tables, Blocking blocking) {
        return TableStatistics.haveDrifted(sizes, tables, blocking);
    }

    /** The target's row number in each match, in no particular order. {@code now} is in milliseconds since the epoch. */
    public IntArrayList rows(Tables tables, @Nullable Object[] parameters, long now, QueryControl control) {
        Execution execution = new Execution(tables, parameters, now, control);
        execution.resume();
        Operator matches = pipeline.open(execution);
        IntArrayList rows = new IntArrayList(0);
        for (Batch batch = matches.next(); batch != null; batch = matches.next()) {
            rows.addElements(rows.size(), batch.entities(target), 0, batch.size());
        }
        return rows;
    }
}
