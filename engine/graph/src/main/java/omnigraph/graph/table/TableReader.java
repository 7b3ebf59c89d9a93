package omnigraph.graph.table;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntConsumer;
import omnigraph.compiler.catalog.Property;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.cache.Pin;
import omnigraph.graph.index.Key;
import omnigraph.graph.index.KeyCursor;
import omnigraph.graph.index.KeyDictionary;
import omnigraph.graph.index.KeyIndex;
import omnigraph.storage.column.Column;
import omnigraph.storage.column.TextColumn;
import org.jspecify.annotations.Nullable;

/** One operation's way into a table. It fetches columns and indexes on first use and holds them. Not thread-safe. */
public final class TableReader {
    private static final int MIN_PART_ROWS = 256;

    final Blocking blocking;
    private final Table table;
    /** Whether it reads parts of files instead, while {@link Rent} allows. */
    private final boolean rents;
    /** By column position, then file. */
    private final @Nullable Pin<?>[] columns;

    private final List<Indexes> indexes = new ArrayList<>(0);
    private @Nullable Indexes ids;

    TableReader(Table table, Blocking blocking, boolean rents) {
        this.table = table;
        this.rents = rents;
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
                if (readsBlocks(file, position, to - from)) {
                    for (int i = from; i < to; i++) {
                        out.add(valueInBlock(file, position, rows[i] - start));
                    }
                } else {
                    out.gather(column(file, position), rows, from, to, start);
                }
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
        int position = table.type().position(column);
        return outside < 0 || wouldReadBlocks(file, position) ? null : new FileColumn(column(file, position), first);
    }

    /** The whole of one file's column, for one who reads all over it. */
    public Column column(FileRows file, Property column) {
        return column(file.position(), table.type().position(column));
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
        return file == table.files.length || wouldReadBlocks(file, position)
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

    /** The same into an empty list, but it may stop once that holds {@code enough}. So a hub costs what any node does. */
    void lookup(List<Property> keyColumns, Key key, int enough, IntArrayList out) {
        int part = Math.max(enough, MIN_PART_ROWS);
        int skip = 0;
        while (lookup(keyColumns, key, skip, part, out) && out.size() < enough) {
            skip += part;
        }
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
            // A tree would have to pass over all the earlier parts again.
            if (skip == 0 && byKey.searchesTree(file)) {
                KeyCursor cursor = table.keys(file, canonical).probe();
                boolean more = cursor.find(key);
                for (; more && seen++ < stop; more = cursor.next() && cursor.repeats()) {
                    addIfLive(table.starts[file] + cursor.row(), out);
                }
            } else {
                KeyIndex index = byKey.of(file);
                int group = index.groups().find(key);
                if (group != KeyDictionary.ABSENT) {
                    int shift = index.start(group) - seen;
                    int from = Math.max(seen, skip);
                    seen += index.end(group) - index.start(group);
                    for (int i = from; i < Math.min(seen, stop); i++) {
                        addIfLive(table.starts[file] + index.row(shift + i), out);
                    }
                }
            }
            if (seen > stop) {
                return true;
            }
        }
        table.lookupInOverlay(canonical, key, out);
        return false;
    }

    /** The index of each file by these columns, dead rows included: for estimates. */
    public List<KeyIndex> fileIndexes(List<Property> keyColumns) {
        Indexes byKey = indexes(Table.canonical(table.type(), keyColumns));
        List<KeyIndex> all = new ArrayList<>();
        for (int file = 0; file < table.files.length; file++) {
            all.add(byKey.of(file));
        }
        return all;
    }

    /** Indexes the ids of the files that have them in memory, such as those just written, before a read must wait. */
    public void indexCachedIds() {
        for (int file = 0; file < table.files.length; file++) {
            if (pin(file, 0).isReady()) {
                ids().of(file);
            }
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
            int offset = offsetOf(id, file);
            if (offset != Table.NO_ROW && table.isLive(table.starts[file] + offset)) {
                return table.starts[file] + offset;
            }
        }
        return Table.NO_ROW;
    }

    /** Visits the row of each file that has this id, live or not. */
    void forEachInFiles(Key id, IntConsumer action) {
        for (int file = 0; file < table.files.length; file++) {
            int offset = offsetOf(id, file);
            if (offset != Table.NO_ROW) {
                action.accept(table.starts[file] + offset);
            }
        }
    }

    private int offsetOf(Key id, int file) {
        if (ids().searchesTree(file)) {
            KeyCursor cursor = table.keys(file, Table.BY_ID).probe();
            return cursor.find(id) ? cursor.row() : Table.NO_ROW;
        }
        KeyIndex index = ids().of(file);
        int group = index.groups().find(id);
        return group == KeyDictionary.ABSENT ? Table.NO_ROW : index.row(index.start(group));
    }

    void addIfLive(int row, IntArrayList out) {
        if (table.isLive(row)) {
            out.add(row);
        }
    }

    private @Nullable Object value(int position, int row) {
        int file = table.fileOf(row);
        int offset = row - table.starts[file];
        if (file == table.files.length) {
            return table.overlay.change(offset).row()[position];
        }
        return readsBlocks(file, position, 1)
                ? valueInBlock(file, position, offset)
                : column(file, position).get(offset);
    }

    private boolean wouldReadBlocks(int file, int position) {
        return rents && !pin(file, position).isReady();
    }

    private boolean readsBlocks(int file, int position, int values) {
        return wouldReadBlocks(file, position)
                && Rent.paysForReads(
                        table.dataFiles.cache(),
                        table.files[file],
                        table.type().columns().get(position),
                        values);
    }

    private @Nullable Object valueInBlock(int file, int position, int offset) {
        return table.dataFiles
                .block(table.type(), table.files[file], table.type().columns().get(position), offset)
                .get(offset % DataFiles.BLOCK_ROWS);
    }

    Column column(int file, int position) {
        return (Column) pin(file, position).get();
    }

    private Pin<?> pin(int file, int position) {
        int at = position * table.files.length + file;
        Pin<?> pin = columns[at];
        if (pin == null) {
            DataFiles files = table.dataFiles;
            Property column = table.type().columns().get(position);
            pin = files.cache().pin(files.column(table.type(), table.files[file], column), blocking);
            columns[at] = pin;
        }
        return pin;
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

        /** Whether the next search of this file is to use its key tree. */
        boolean searchesTree(int file) {
            return rents
                    && !pin(file).isReady()
                    && table.hasTrees(keyColumns)
                    && Rent.paysForSearch(table.dataFiles.cache(), table.files[file], keyColumns);
        }

        KeyIndex of(int file) {
            return (KeyIndex) pin(file).get();
        }

        private Pin<?> pin(int file) {
            Pin<?> pin = byFile[file];
            if (pin == null) {
                DataFiles files = table.dataFiles;
                pin = files.cache().pin(files.index(table.type(), table.files[file], keyColumns), blocking);
                byFile[file] = pin;
            }
            return pin;
        }
    }
}
