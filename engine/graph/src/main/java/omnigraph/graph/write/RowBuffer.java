package omnigraph.graph.write;

import java.util.ArrayList;
import java.util.List;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.graph.table.Change;
import omnigraph.graph.table.DataFiles;
import omnigraph.graph.table.FileBuilder;
import omnigraph.graph.table.SharedFile;
import omnigraph.storage.column.Column;
import org.jspecify.annotations.Nullable;

/** Whole rows on their way into one table: in memory while they would suit an overlay, and then in data files. */
public final class RowBuffer {
    private final EntityType type;
    private final DataFiles dataFiles;
    private final long smallBytes;
    private final List<@Nullable Object[]> rows = new ArrayList<>();
    private long bytes;
    private @Nullable FileBuilder builder;

    public RowBuffer(EntityType type, DataFiles dataFiles, long smallBytes) {
        this.type = type;
        this.dataFiles = dataFiles;
        this.smallBytes = smallBytes;
    }

    public EntityType type() {
        return type;
    }

    public void add(@Nullable Object[] row) {
        if (builder != null) {
            builder.add(row);
            return;
        }
        rows.add(row);
        bytes += Change.bytes(row);
        if (bytes > smallBytes) {
            spill();
        }
    }

    /** Writes no file: the caller decides when, by {@link #fillsFile} and by what else it holds. */
    public void addAll(List<Column> columns) {
        int count = columns.getFirst().size();
        List<@Nullable Object[]> more = new ArrayList<>();
        for (int row = 0; row < count && builder == null && bytes <= smallBytes; row++) {
            @Nullable Object[] values = new Object[columns.size()];
            for (int position = 0; position < values.length; position++) {
                values[position] = columns.get(position).get(row);
            }
            more.add(values);
            bytes += Change.bytes(values);
        }
        if (builder == null && bytes <= smallBytes) {
            rows.addAll(more);
        } else {
            spill().append(columns);
        }
    }

    public boolean fillsFile() {
        return builder != null && builder.isFull();
    }

    /** Has another thread write the rows so far to a data file. */
    public void startFile() {
        spill().startFile();
    }

    public void awaitFile() {
        spill().awaitFile();
    }

    public boolean isSmall() {
        return builder == null;
    }

    public long bufferedBytes() {
        return builder == null ? bytes : builder.bufferedBytes();
    }

    /** The rows, if they are still {@link #isSmall small}. */
    public List<@Nullable Object[]> rows() {
        return rows;
    }

    /** Moves every row so far to a data file, and gives all such files in the order of their rows. */
    public List<SharedFile> flush() {
        FileBuilder files = spill();
        files.flush();
        return files.files();
    }

    /** Deletes the files. Only for a write that is known not to have been published. */
    public void discard() {
        if (builder != null) {
            builder.discard();
        }
    }

    /** The files written so far. */
    public List<SharedFile> files() {
        return builder == null ? List.of() : builder.files();
    }

    private FileBuilder spill() {
        if (builder == null) {
            builder = new FileBuilder(type, dataFiles);
            rows.forEach(builder::add);
            rows.clear();
        }
        return builder;
    }
}
