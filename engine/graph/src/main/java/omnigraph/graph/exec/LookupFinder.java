package omnigraph.graph.exec;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.HashSet;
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

    LookupFinder(Execution execution, TableReader reader, List<Property> columns, Evaluator[] keys) {
        super(keys);
        this.execution = execution;
        this.reader = reader;
        this.columns = columns;
    }

    @Override
    boolean search(int row, int wanted, IntArrayList out) {
        if (keys.length == 1 && keys[0].column() instanceof TextColumn text) {
            lookup(Key.of(text, keys[0].at(row)), out);
            return false;
        }
        @Nullable Object[] values = new Object[keys.length];
        int list = -1;
        for (int i = 0; i < values.length; i++) {
            values[i] = keys[i].get(row);
            list = values[i] instanceof List ? i : list;
        }
        if (list < 0) {
            lookup(Objects.requireNonNull(Key.of(values)), out);
            return false;
        }
        Set<Key> tried = new HashSet<>();
        for (Object alternative : (List<?>) Objects.requireNonNull(values[list])) {
            values[list] = alternative;
            Key key = Objects.requireNonNull(Key.of(values));
            if (tried.add(key)) {
                lookup(key, out);
            }
        }
        return false;
    }

    private void lookup(Key key, IntArrayList out) {
        execution.work(Costs.SEEK);
        reader.lookup(columns, key, out);
    }
}
