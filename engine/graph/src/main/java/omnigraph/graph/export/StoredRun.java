package omnigraph.graph.export;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.graph.index.Key;
import omnigraph.graph.table.Slice;
import omnigraph.storage.column.Column;
import omnigraph.storage.column.TextColumn;
import org.jspecify.annotations.Nullable;

/** The slices that are in order as they are stored, as all are whose ids were generated or came from an export. */
final class StoredRun extends Run {
    private final EntityType type;
    private final RecordWriter writer;
    private final Queue<Slice> slices = new ArrayDeque<>();
    private final Column[] columns;
    private @Nullable Key lastId;
    private @Nullable Slice current;
    private int row;

    StoredRun(EntityType type, Text text) throws IOException {
        this.type = type;
        this.writer = new RecordWriter(type, text);
        this.columns = new Column[type.columns().size()];
    }

    /** Takes the slice if it continues the run. {@code order} has its live rows, by id. */
    boolean offer(Slice slice, TextColumn ids, int[] order) {
        for (int i = 1; i < order.length; i++) {
            if (order[i] < order[i - 1]) {
                return false;
            }
        }
        if (lastId != null && Key.of(ids, order[0]).compareTo(lastId) < 0) {
            return false;
        }
        lastId = Key.of(String.valueOf(ids.get(order[order.length - 1])));
        return slices.add(slice);
    }

    @Override
    boolean advance() {
        Slice slice = current;
        do {
            if (slice == null || ++row == slice.rows()) {
                slice = slices.poll();
                if (slice == null) {
                    return false;
                }
                enter(slice);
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

    private void enter(Slice slice) {
        Arrays.setAll(columns, position -> slice.read(type.columns().get(position)));
        current = slice;
        row = 0;
    }
}
