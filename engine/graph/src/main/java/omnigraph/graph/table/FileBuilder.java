package omnigraph.graph.table;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.storage.column.Column;
import omnigraph.storage.lance.DataFile;
import omnigraph.storage.store.Concurrently;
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
    private @Nullable CompletableFuture<SharedFile> writing;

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

    /** Unlike {@link #add}, never writes a file. */
    public void append(List<Column> rows) {
        for (int position = 0; position < columns.size(); position++) {
            columns.get(position).addAll(rows.get(position));
        }
    }

    public long bufferedBytes() {
        long bytes = 0;
        for (Column column : columns) {
            bytes += column.size() == 0 ? 0 : column.bytes();
        }
        return bytes;
    }

    /** Writes the rows that are still in memory, beside any file that was started. */
    public void flush() {
        SharedFile last = columns.getFirst().size() > 0 ? dataFiles.write(type, takeColumns()) : null;
        try {
            awaitFile();
        } finally {
            if (last != null) {
                written.add(last);
            }
        }
    }

    /** Has another thread write the rows that are in memory. There must be some. */
    public void startFile() {
        awaitFile();
        List<Column> full = takeColumns();
        writing = CompletableFuture.supplyAsync(
                () -> dataFiles.write(type, full),
                Thread.ofPlatform().name("file-writer").daemon()::start);
    }

    public void awaitFile() {
        CompletableFuture<SharedFile> started = writing;
        writing = null;
        if (started != null) {
            written.add(Concurrently.await(started));
        }
    }

    /** Deletes the files. Only for a write that is known not to have been published. */
    public void discard() {
        // A file that could not be written has already been removed.
        if (writing != null && writing.handle((_, failure) -> failure == null).join()) {
            awaitFile();
        }
        written.forEach(file -> dataFiles.discard(type, file));
    }

    /** The files written so far, in the order of their rows. */
    public List<SharedFile> files() {
        return List.copyOf(written);
    }

    private void flushIfFull() {
        if (isFull()) {
            flush();
        }
    }

    public boolean isFull() {
        long total = 0;
        long largest = 0;
        for (Column column : columns) {
            total += column.bytes();
            largest = Math.max(largest, column.bytes());
        }
        int rows = columns.getFirst().size();
        return rows >= MAX_ROWS || (rows > 0 && (largest >= MAX_COLUMN_BYTES || total >= dataFiles.bufferBytes()));
    }

    private List<Column> takeColumns() {
        List<Column> taken = columns;
        columns = emptyColumns();
        return taken;
    }

    private List<Column> emptyColumns() {
        return type.columns().stream()
                .map(column -> Column.of(column.type(), INITIAL_ROWS))
                .toList();
    }
}
