package omnigraph.graph.export;

import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.graph.table.Slice;
import omnigraph.storage.column.Column;
import omnigraph.storage.column.TextColumn;

/** Slices that are in order as they are stored, as most are whose ids were generated or came from an export. */
final class StoredRun extends Run {
    private final RecordWriter writer;
    private final Iterator<Slice> slices;
    private final Iterator<Column[]> contents;
    private Slice slice;
    private Column[] columns;
    private int row = -1;

    /** There is at least one slice. */
    StoredRun(EntityType type, List<Slice> inOrder, Text text) throws IOException {
        writer = new RecordWriter(type, text);
        slices = inOrder.iterator();
        contents = new ReadAhead<>(inOrder, each -> each.read(type.columns()).toArray(Column[]::new));
        slice = slices.next();
        columns = contents.next();
    }

    @Override
    boolean advance() {
        do {
            if (++row == slice.rows()) {
                if (!slices.hasNext()) {
                    return false;
                }
                slice = slices.next();
                columns = contents.next();
                row = 0;
            }
        } while (!slice.isLive(row));
        TextColumn ids = (TextColumn) columns[0];
        setId(ids.utf8(), ids.start(row), ids.end(row));
        return true;
    }

    @Override
    void write() throws IOException {
        writer.write(columns, row);
    }
}
