package omnigraph.graph.table;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import omnigraph.compiler.catalog.Property;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.cache.Pin;
import omnigraph.graph.index.Key;
import omnigraph.graph.index.KeyDictionary;
import omnigraph.graph.index.KeyIndex;
import omnigraph.storage.column.Column;
import omnigraph.storage.column.TextColumn;
import org.jspecify.annotations.Nullable;

/** One operation's way into a table. It fetches columns and indexes on first use and holds them. Not thread-safe. */
public final class TableReader {
    final Blocking blocking;
    private final Table table;
    /** By column position, then file. */
    private final @Nullable Pin<?>[] columns;

    private final List<Indexes> indexes = new ArrayList<>(0);
    private @Nullable Indexes ids;

    TableReader(Table table, Blocking blocking) {
        this.table = table;
        this.blocking = blocking;
        this.columns = new Pin<?>[table.type().columns().size() * table.files.length];
    }

    public Table table() {
        return table;
    }

    /** Appends to {@code out} the column's values in the first {@code count} of {@code rows}. */
    public void gather(Property column, int[] rows, int count, Column out) {
        int position = table.type().position(column);
        for (int from = 0, to; from < count; from = to) {
            int file = table.fileOf(rows[from]);
            int start = table.starts[file];
            to = from + 1;
            if (file == table.files.length) {
                out.add(table.overlay.change(rows[from] - start).row()[position]);
            } else {
                int end = table.starts[file + 1];
                while (to < count && start <= rows[to] && rows[to] < end) {
                    to++;
                }
                out.gather(column(file, position), rows, from, to, start);
            }
        }
    }

    /** A file's whole column, whose first value belongs to the table's row {@code firstRow}. */
    public record FileColumn(Column values, int firstRow) {}

    /** The column to read in place, if the first {@code count} of {@code rows} are all in one file. */
    public @Nullable FileColumn inOneFile(Property column, int[] rows, int count) {
        int file = table.fileOf(rows[0]);
        if (file == table.files.length) {
            return null;
        }
        int first = table.starts[file];
        int last = table.starts[file + 1] - 1;
        int outside = 0;
        if (last - first + 1 < table.rowLimit()) {
            for (int i = 0; i < count; i++) {
                outside |= (rows[i] - first) | (last - rows[i]);
            }
        }
        return outside < 0 ? null : new FileColumn(column(file, table.type().position(column)), first);
    }

    public @Nullable Object value(Property column, int row) {
        return value(table.type().position(column), row);
    }

    /** A copy of the row's values, in the order of its type's columns. */
    public @Nullable Object[] row(int row) {
        @Nullable Object[] values = new Object[table.type().columns().size()];
        for (int position = 0; position < values.length; position++) {
            values[position] = value(position, row);
        }
        return values;
    }

    public String id(int row) {
        return (String) Objects.requireNonNull(value(0, row));
    }

    /** The row's key in these columns, or null if it has a null in one. */
    public @Nullable Key key(List<Property> keyColumns, int row) {
        @Nullable Object[] values = new Object[keyColumns.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = value(keyColumns.get(i), row);
        }
        return Key.of(values);
    }

    /** The row's value in a system column, as a key: its id, or that of one of its ends. */
    public Key key(Property systemColumn, int row) {
        int position = table.type().position(systemColumn);
        int file = table.fileOf(row);
        return file == table.files.length
                ? Key.of((String) Objects.requireNonNull(value(position, row)))
                : Key.of((TextColumn) column(file, position), row - table.starts[file]);
    }

    /** The live row that has this id, or {@link Table#NO_ROW}. */
    public int find(Key id) {
        int offset = table.overlay.latest(id);
        int row = table.overlayStart() + offset;
        return offset != Overlay.ABSENT && table.isLive(row) ? row : findInFiles(id);
    }

    /** Appends the live rows that have this key in these scalar columns. */
    public void lookup(List<Property> keyColumns, Key key, IntArrayList out) {
        lookup(keyColumns, key, 0, Integer.MAX_VALUE, out);
    }

    /**
     * The same in parts: of the files' rows that have the key, live or not, it passes over {@code skip} and looks at
     * {@code wanted}. The overlay's rows come with the last part.
     *
     * @return whether there is another part
     */
    public boolean lookup(List<Property> keyColumns, Key key, int skip, int wanted, IntArrayList out) {
        List<Property> canonical = Table.canonical(table.type(), keyColumns);
        Indexes byKey = indexes(canonical);
        long stop = (long) skip + wanted;
        int seen = 0;
        for (int file = 0; file < table.files.length; file++) {
            KeyIndex index = byKey.of(file);
            int group = index.groups().find(key);
            if (group != KeyDictionary.ABSENT) {
                int shift = index.start(group) - seen;
                int from = Math.max(seen, skip);
                seen += index.end(group) - index.start(group);
                for (int i = from; i < Math.min(seen, stop); i++) {
                    addIfLive(table.starts[file] + index.row(shift + i), out);
                }
                if (seen > stop) {
                    return true;
                }
            }
        }
        table.overlay.lookup(canonical, key, offset -> addIfLive(table.overlayStart() + offset, out));
        return false;
    }

    /** The index of each file by these columns, dead rows included: for estimates, and for checks of whole files. */
    public List<KeyIndex> fileIndexes(List<Property> keyColumns) {
        Indexes byKey = indexes(Table.canonical(table.type(), keyColumns));
        List<KeyIndex> all = new ArrayList<>();
        for (int file = 0; file < table.files.length; file++) {
            all.add(byKey.of(file));
        }
        return all;
    }

    /** Makes the searches that will follow for these ids quicker: see {@link KeyDictionary#prefetch}. */
    public void prefetch(@Nullable Key[] wanted, int count) {
        for (int file = 0; count > 1 && file < table.files.length; file++) {
            ids().of(file).groups().prefetch(wanted, count);
        }
    }

    private Indexes ids() {
        if (ids == null) {
            ids = new Indexes(Table.BY_ID);
        }
        return ids;
    }

    int findInFiles(Key id) {
        for (int file = 0; file < table.files.length; file++) {
            KeyIndex index = ids().of(file);
            int group = index.groups().find(id);
            if (group != KeyDictionary.ABSENT) {
                int row = table.starts[file] + index.row(index.start(group));
                if (table.isLive(row)) {
                    return row;
                }
            }
        }
        return Table.NO_ROW;
    }

    void addIfLive(int row, IntArrayList out) {
        if (table.isLive(row)) {
            out.add(row);
        }
    }

    private @Nullable Object value(int position, int row) {
        int file = table.fileOf(row);
        int offset = row - table.starts[file];
        return file == table.files.length
                ? table.overlay.change(offset).row()[position]
                : column(file, position).get(offset);
    }

    Column column(int file, int position) {
        int at = position * table.files.length + file;
        Pin<?> pin = columns[at];
        if (pin == null) {
            DataFiles files = table.dataFiles;
            Property column = table.type().columns().get(position);
            pin = files.cache().pin(files.column(table.type(), table.files[file], column), blocking);
            columns[at] = pin;
        }
        return (Column) pin.get();
    }

    private Indexes indexes(List<Property> keyColumns) {
        for (Indexes known : indexes) {
            if (Table.sameColumns(known.keyColumns, keyColumns)) {
                return known;
            }
        }
        indexes.add(new Indexes(keyColumns));
        return indexes.getLast();
    }

    /** The index of each file by the same columns. */
    private final class Indexes {
        private final List<Property> keyColumns;
        private final @Nullable Pin<?>[] byFile = new Pin<?>[table.files.length];

        Indexes(List<Property> keyColumns) {
            this.keyColumns = keyColumns;
        }

        KeyIndex of(int file) {
            Pin<?> pin = byFile[file];
            if (pin == null) {
                DataFiles files = table.dataFiles;
                pin = files.cache().pin(files.index(table.type(), table.files[file], keyColumns), blocking);
                byFile[file] = pin;
            }
            return (KeyIndex) pin.get();
        }
    }
}
