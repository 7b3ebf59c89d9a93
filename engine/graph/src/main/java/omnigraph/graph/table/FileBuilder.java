package omnigraph.graph.table;

import java.util.ArrayList;
import java.util.List;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.storage.column.Column;
import omnigraph.storage.lance.DataFile;
import org.jspecify.annotations.Nullable;

/** Collects rows in columns, and writes a data file whenever they fill one. */
public final class FileBuilder {
    private static final int MAX_ROWS = 1 << 22;
    /** A column is cached and loaded whole, so it must suit a process with a small heap, whoever wrote it. */
    private static final long MAX_COLUMN_BYTES = 64L << 20;

    private static final int INITIAL_ROWS = 256;

    private final EntityType type;
    private final DataFiles dataFiles;
    private final List<SharedFile> written = new ArrayList<>();
    private List<Column> columns;

    public FileBuilder(EntityType type, DataFiles dataFiles) {
        this.type = type;
        this.dataFiles = dataFiles;
        this.columns = emptyColumns();
    }

    /** Whether merging the file with its like would only have them cut apart again. */
    static boolean isNearlyFull(DataFile file, DataFiles dataFiles) {
        return file.rows() > MAX_ROWS / 4 || file.heapBytes() > Math.min(MAX_COLUMN_BYTES, dataFiles.bufferBytes()) / 4;
    }

    public void add(@Nullable Object[] row) {
        for (int position = 0; position < row.length; position++) {
            columns.get(position).add(row[position]);
        }
        flushIfFull();
    }

    /** Copies the first {@code count} of these rows of another table of the type. */
    void addAll(TableReader source, int[] rows, int count) {
        for (int position = 0; position < columns.size(); position++) {
            source.gather(type.columns().get(position), rows, count, columns.get(position));
        }
        flushIfFull();
    }

    public long bufferedBytes() {
        long bytes = 0;
        for (Column column : columns) {
            bytes += column.bytes();
        }
        return bytes;
    }

    /** Writes the rows that are still in memory. */
    public void flush() {
        if (columns.getFirst().size() > 0) {
            written.add(dataFiles.write(type, columns));
            columns = emptyColumns();
        }
    }

    /** The files written so far, in the order of their rows. */
    public List<SharedFile> files() {
        return List.copyOf(written);
    }

    private void flushIfFull() {
        long total = 0;
        long largest = 0;
        for (Column column : columns) {
            total += column.bytes();
            largest = Math.max(largest, column.bytes());
        }
        if (columns.getFirst().size() >= MAX_ROWS || largest >= MAX_COLUMN_BYTES || total >= dataFiles.bufferBytes()) {
            flush();
        }
    }

    private List<Column> emptyColumns() {
        return type.columns().stream()
                .map(column -> Column.of(column.type(), INITIAL_ROWS))
                .toList();
    }
}
