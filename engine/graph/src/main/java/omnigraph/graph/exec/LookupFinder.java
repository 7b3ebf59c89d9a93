package omnigraph.graph.exec;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import omnigraph.compiler.catalog.Property;
import omnigraph.graph.index.Key;
import omnigraph.graph.table.TableReader;
import omnigraph.planner.Costs;
import omnigraph.storage.column.TextColumn;
import org.jspecify.annotations.Nullable;

/** Matches the rows that a hash index holds under a key, or under each of a list of keys. */
final class LookupFinder extends KeyedFinder {
    private final Execution execution;
    private final TableReader reader;
    private final List<Property> columns;

    private List<Key> pending = List.of();
    private int next;
    private int skip;

    LookupFinder(Execution execution, TableReader reader, List<Property> columns, Evaluator[] keys) {
        super(keys);
        this.execution = execution;
        this.reader = reader;
        this.columns = columns;
    }

    @Override
    boolean search(int row, int wanted, IntArrayList out) {
        if (keys.length == 1 && keys[0].column() instanceof TextColumn text) {
            pending = List.of(Key.of(text, keys[0].at(row)));
        } else {
            pending = distinctKeys(row);
        }
        next = 0;
        skip = 0;
        return !pending.isEmpty() && findMore(wanted, out);
    }

    @Override
    public boolean findMore(int wanted, IntArrayList out) {
        execution.work(Costs.SEEK);
        if (reader.lookup(columns, pending.get(next), skip, wanted, out)) {
            skip += wanted;
        } else {
            skip = 0;
            next++;
        }
        return next < pending.size();
    }

    private List<Key> distinctKeys(int row) {
        @Nullable Object[] values = new Object[keys.length];
        int list = -1;
        for (int i = 0; i < values.length; i++) {
            values[i] = keys[i].get(row);
            list = values[i] instanceof List ? i : list;
        }
        if (list < 0) {
            return List.of(Objects.requireNonNull(Key.of(values)));
        }
        Set<Key> distinct = new LinkedHashSet<>();
        for (Object alternative : (List<?>) Objects.requireNonNull(values[list])) {
            execution.work(Costs.SEEK);
            values[list] = alternative;
            distinct.add(Objects.requireNonNull(Key.of(values)));
        }
        return List.copyOf(distinct);
    }
}
