package omnigraph.graph.load;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.catalog.ValueRules;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Values;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.embed.EmbeddedProperty;
import omnigraph.graph.table.KeyJoin;
import omnigraph.graph.table.Table;
import omnigraph.graph.table.TableReader;
import omnigraph.graph.write.RowBuffer;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Completes records with the values that they leave out, from the entities that have their ids. */
final class Upsert {
    /** One join finds the entities of this many records, and holds four bytes for each. */
    private static final int RECORDS_PER_JOIN = 1 << 23;

    /** With a record for one stored row in so many, it pays to decode whole columns. */
    private static final int DENSE = 1024;

    private final StagedTable staged;
    private final Table records;
    private final List<Property> columns;
    private final List<EmbeddedProperty> embedded;

    Upsert(StagedTable staged, Table records) {
        this.staged = staged;
        this.records = records;
        this.columns = records.type().columns();
        this.embedded = EmbeddedProperty.of(records.type());
    }

    /** For records that are all new. */
    void checkAllAreWhole() {
        List<Property> required = records.type().properties().stream()
                .filter(column -> !column.nullable()
                        && !records.type().constraints().key().contains(column))
                .toList();
        TableReader given = records.reader(Blocking.ALLOWED);
        for (int record = 0; record < records.rowLimit(); record++) {
            for (Property column : required) {
                if (given.value(column, record) == null) {
                    throw incomplete(record, column);
                }
            }
        }
    }

    /** Takes a file of records at a time, in the order of their entities, so that it needs only two files in memory. */
    void patchAll(Table stored, RowBuffer out) {
        boolean dense = records.rowLimit() > stored.rowLimit() / DENSE;
        for (int first = 0, last; first < records.rowLimit(); first = last) {
            last = first + Math.min(RECORDS_PER_JOIN, records.rowLimit() - first);
            int[] rows = entities(stored, first, last);
            for (int from = first, to; from < last; from = to) {
                to = Math.min(last, records.endOfFile(from));
                long[] pairs = new long[to - from];
                for (int record = from; record < to; record++) {
                    pairs[record - from] = (long) rows[record - first] << Integer.SIZE | record;
                }
                Arrays.sort(pairs);
                patchAll(pairs, dense ? stored.reader(Blocking.ALLOWED) : stored.probe(), out);
            }
        }
    }

    /** The record's row. {@code entity} has the stored values, and is null if the record is new. */
    @Nullable
    Object[] patch(int record, @Nullable Object @Nullable [] entity) {
        return complete(record, records.probe().row(record), entity == null ? null : position -> entity[position]);
    }

    /** Each pair is an entity's row, above its record. */
    private void patchAll(long[] pairs, TableReader entities, RowBuffer out) {
        TableReader given = records.reader(Blocking.ALLOWED);
        for (long pair : pairs) {
            int row = (int) (pair >> Integer.SIZE);
            int record = (int) pair;
            out.add(complete(
                    record,
                    given.row(record),
                    row == Table.NO_ROW ? null : position -> entities.value(columns.get(position), row)));
        }
    }

    private @Nullable Object[] complete(
            int record, @Nullable Object[] row, @Nullable IntFunction<@Nullable Object> entity) {
        for (int position = 0; position < row.length; position++) {
            if (entity != null && omits(record, row, position)) {
                if (!outdatesVector(record, row, entity, position)) {
                    row[position] = entity.apply(position);
                } else if (!columns.get(position).nullable()) {
                    throw ValueRules.missing(records.type(), columns.get(position))
                            .at(staged.place(record));
                }
            }
            if (row[position] == null && !columns.get(position).nullable()) {
                throw incomplete(record, columns.get(position));
            }
        }
        return row;
    }

    private boolean omits(int record, @Nullable Object[] row, int position) {
        return row[position] == null && !staged.gaveNull(record, position);
    }

    /** Whether the position holds the vector of a text that the record changes. */
    private boolean outdatesVector(
            int record, @Nullable Object[] row, IntFunction<@Nullable Object> entity, int position) {
        for (EmbeddedProperty property : embedded) {
            if (property.vectorAt() == position) {
                int source = property.sourceAt();
                return !omits(record, row, source) && !Objects.equals(row[source], entity.apply(source));
            }
        }
        return false;
    }

    /** For each of these records, the stored row that has its id, or {@link Table#NO_ROW}. */
    private int[] entities(Table stored, int from, int to) {
        int[] entities = new int[to - from];
        Arrays.fill(entities, Table.NO_ROW);
        RoaringBitmap chosen = staged.chosenIds().selectRange(from, to);
        new KeyJoin(records, Table.BY_ID, chosen, stored, Table.BY_ID).run(1, (record, rows, _) -> {
            if (!rows.isEmpty()) {
                entities[record - from] = rows.getInt(0);
            }
        });
        return entities;
    }

    private GraphException incomplete(int record, Property column) {
        String type = records.type().name();
        String which = staged.chosenIds().contains(record)
                ? "there is no %s %s"
                        .formatted(type, Values.describe(records.probe().id(record)))
                : "the record has no id";
        return new GraphException(
                        ErrorCode.CONSTRAINT_VIOLATED,
                        "%s.%s is required, since %s to take it from".formatted(type, column.name(), which))
                .at(staged.place(record));
    }
}
