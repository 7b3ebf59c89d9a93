package omnigraph.graph.export;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Values;
import omnigraph.graph.load.ColumnNames;
import omnigraph.graph.result.ResultColumn;
import omnigraph.graph.result.ResultShape;
import omnigraph.graph.result.RowBatch;
import omnigraph.graph.result.Rows;
import omnigraph.graph.table.Slice;
import omnigraph.graph.table.Table;
import omnigraph.storage.column.Column;
import org.jspecify.annotations.Nullable;

/** The live rows of one table, in the order in which they are stored, read past the cache. */
public final class TableScan implements Rows.Source {
    private static final long SLICE_BYTES = 4L << 20;
    /** A batch ends with the row that brings it to this size. */
    private static final long BATCH_BYTES = 512 << 10;

    private final Supplier<Table> table;
    private final List<Property> properties;
    private final ResultShape shape;
    private final Column[] batch;
    private final IntArrayList chosen = new IntArrayList();
    private @Nullable Iterator<Slice> unread;
    private long largestSlice;
    private @Nullable Slice slice;
    private List<Column> values = List.of();
    private int offset;

    private TableScan(Supplier<Table> table, List<Property> properties, ResultShape shape) {
        this.table = table;
        this.properties = properties;
        this.shape = shape;
        batch = properties.stream().map(column -> Column.of(column.type(), 0)).toArray(Column[]::new);
    }

    /** Without names it has every column. The table is opened when the first rows are pulled. */
    public static Rows of(EntityType type, List<String> names, Supplier<Table> table) {
        List<Property> properties = new ArrayList<>();
        List<ResultColumn> columns = new ArrayList<>();
        IntStream positions = names.isEmpty()
                ? IntStream.range(0, type.columns().size())
                : names.stream().mapToInt(name -> ColumnNames.require(type, name, ""));
        for (int position : positions.toArray()) {
            Property property = type.columns().get(position);
            String name = ColumnNames.name(type, position);
            if (properties.contains(property)) {
                throw GraphException.invalidInput("the column %s is asked for twice".formatted(Values.describe(name)));
            }
            properties.add(property);
            columns.add(new ResultColumn.Value(name, property.type()));
        }
        var shape = new ResultShape(type.name(), columns, null);
        return new Rows(shape, new TableScan(table, properties, shape));
    }

    @Override
    public @Nullable RowBatch next() {
        chosen.clear();
        while (chosen.isEmpty()) {
            Slice current = current();
            if (current == null) {
                return null;
            }
            choose(current);
        }
        for (int i = 0; i < batch.length; i++) {
            batch[i].clear();
            batch[i].gather(values.get(i), chosen.elements(), 0, chosen.size(), 0);
        }
        return new RowBatch(shape, batch);
    }

    @Override
    public long memoryBytes() {
        return largestSlice + Stream.of(batch).mapToLong(Column::bytes).sum();
    }

    /** The slice that has the next row, or null at the end. */
    private @Nullable Slice current() {
        if (unread == null) {
            List<Slice> slices = Slice.of(table.get(), SLICE_BYTES);
            largestSlice = slices.stream().mapToLong(Slice::bytes).max().orElse(0);
            unread = slices.iterator();
        }
        if (slice == null || offset == slice.rows()) {
            values = List.of();
            slice = unread.hasNext() ? unread.next() : null;
            values = slice == null ? values : slice.read(properties);
            offset = 0;
        }
        return slice;
    }

    private void choose(Slice from) {
        for (long bytes = 0; offset < from.rows() && bytes < BATCH_BYTES; offset++) {
            if (from.isLive(offset)) {
                chosen.add(offset);
                for (Column column : values) {
                    bytes += Long.BYTES + RowBatch.variableBytes(column, offset);
                }
            }
        }
    }
}
