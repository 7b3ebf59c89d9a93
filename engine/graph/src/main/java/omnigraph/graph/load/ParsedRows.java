package omnigraph.graph.load;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.storage.column.Column;

/**
 * The records of one type in a {@link Batch}, numbered from 0.
 *
 * @param generatedIds the records whose ids the load made up
 * @param givenNulls in an upsert, pairs of a record and the position of a column that it sets to null
 */
record ParsedRows(EntityType type, List<Column> columns, IntList lines, BitSet generatedIds, IntList givenNulls) {
    ParsedRows(EntityType type, int capacity) {
        this(
                type,
                type.columns().stream()
                        .map(column -> Column.of(column.type(), capacity))
                        .toList(),
                new IntArrayList(capacity),
                new BitSet(),
                new IntArrayList());
    }

    int size() {
        return lines.size();
    }

    /** A copy of some records, whose columns may be replaced. */
    ParsedRows slice(int from, int to) {
        int[] records = IntStream.range(from, to).toArray();
        List<Column> copies = new ArrayList<>();
        for (Column column : columns) {
            copies.add(Column.of(column.type(), records.length));
            copies.getLast().gather(column, records, 0, records.length, 0);
        }
        IntList nulls = new IntArrayList();
        for (int pair = 0; pair < givenNulls.size(); pair += 2) {
            int record = givenNulls.getInt(pair);
            if (record >= from && record < to) {
                nulls.add(record - from);
                nulls.add(givenNulls.getInt(pair + 1));
            }
        }
        return new ParsedRows(type, copies, lines.subList(from, to), generatedIds.get(from, to), nulls);
    }
}
