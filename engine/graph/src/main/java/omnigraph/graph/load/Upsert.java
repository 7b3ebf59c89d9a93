package omnigraph.graph.load;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Values;
import omnigraph.graph.table.KeyJoin;
import omnigraph.graph.table.Table;
import omnigraph.graph.table.TableReader;
import omnigraph.graph.write.RowBuffer;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Completes records with the values that they leave out, from the entities that have their ids. */
final class Upsert {
    /** So many records are paired with their entities at a time, in eight bytes each. */
    private static final int BATCH_RECORDS = 1 << 20;

    private final StagedTable staged;
    private final Table records;
    private final TableReader given;
    private final List<Property> columns;

    Upsert(StagedTable staged, Table records) {
        this.staged = staged;
        this.records = records;
        this.given = records.probe();
        this.columns = records.type().columns();
    }

    /** For records that are all new. */
    void checkAllAreWhole() {
        for (int record = 0; record < records.rowLimit(); record++) {
            patch(record, null);
        }
    }

    void patchAll(Table stored, RowBuffer out) {
        for (int first = 0; first < records.rowLimit(); first += BATCH_RECORDS) {
            TableReader entities = stored.probe();
            for (long pair : pairs(stored, first, Math.min(records.rowLimit(), first + BATCH_RECORDS))) {
                int row = (int) (pair >> Integer.SIZE);
                out.add(patch(
                        (int) pair,
                        row == Table.NO_ROW ? null : position -> entities.value(columns.get(position), row)));
            }
        }
    }

    /** The record's row. {@code entity} gives the stored values by position, and is null if the record is new. */
    @Nullable
    Object[] patch(int record, @Nullable IntFunction<@Nullable Object> entity) {
        @Nullable Object[] row = given.row(record);
        for (int position = 0; position < row.length; position++) {
            if (row[position] == null && entity != null && !staged.gaveNull(record, position)) {
                row[position] = entity.apply(position);
            }
            if (row[position] == null && !columns.get(position).nullable()) {
                throw incomplete(record, columns.get(position));
            }
        }
        return row;
    }

    /** Each record below its entity's row. They are sorted, so that the stored files are read one after another. */
    private long[] pairs(Table stored, int from, int to) {
        long[] pairs = new long[to - from];
        Arrays.setAll(pairs, i -> pair(Table.NO_ROW, from + i));
        RoaringBitmap batch = staged.chosenIds().selectRange(from, to);
        new KeyJoin(records, Table.BY_ID, batch, stored, Table.BY_ID).run(1, (record, rows, _) -> {
            if (!rows.isEmpty()) {
                pairs[record - from] = pair(rows.getInt(0), record);
            }
        });
        Arrays.sort(pairs);
        return pairs;
    }

    private static long pair(int row, int record) {
        return (long) row << Integer.SIZE | record;
    }

    private GraphException incomplete(int record, Property column) {
        String type = records.type().name();
        String which = staged.chosenIds().contains(record)
                ? "there is no %s %s".formatted(type, Values.describe(given.id(record)))
                : "the record has no id";
        return new GraphException(
                        ErrorCode.CONSTRAINT_VIOLATED,
                        "%s.%s is required, since %s to take it from".formatted(type, column.name(), which))
                .at("line " + staged.line(record));
    }
}
