package omnigraph.graph.load;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.BitSet;
import java.util.List;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.storage.column.Column;

/**
 * The records of one type in a {@link Batch}, numbered from 0.
 *
 * @param generatedIds the records whose ids the load made up
 * @param givenNulls in an upsert, pairs of a record and the position of a column that it sets to null
 */
record ParsedRows(EntityType type, List<Column> columns, IntList lines, BitSet generatedIds, IntList givenNulls) {
    private static final int INITIAL_ROWS = 16;

    ParsedRows(EntityType type) {
        this(
                type,
                type.columns().stream()
                        .map(column -> Column.of(column.type(), INITIAL_ROWS))
                        .toList(),
                new IntArrayList(),
                new BitSet(),
                new IntArrayList());
    }

    int size() {
        return lines.size();
    }
}
