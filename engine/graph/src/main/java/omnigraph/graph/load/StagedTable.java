package omnigraph.graph.load;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.ErrorDetail;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Values;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.index.Key;
import omnigraph.graph.table.Change;
import omnigraph.graph.table.DataFiles;
import omnigraph.graph.table.Table;
import omnigraph.graph.table.TableReader;
import omnigraph.graph.write.Draft;
import omnigraph.graph.write.RowBuffer;
import org.roaringbitmap.RoaringBitmap;

/** The records of one type in a load, numbered from 0 in the order of the input. */
final class StagedTable {
    private final RowBuffer rows;
    private final DataFiles files;
    private final LineNumbers lines = new LineNumbers();
    /** The records whose ids could clash, with each other or with stored ones. */
    private final RoaringBitmap chosenIds = new RoaringBitmap();

    StagedTable(RowBuffer rows, DataFiles files) {
        this.rows = rows;
        this.files = files;
    }

    RowBuffer rows() {
        return rows;
    }

    long size() {
        return lines.size();
    }

    void add(ParsedRow record) {
        if (!record.generatedId()) {
            chosenIds.add(lines.size());
        }
        lines.add(record.line());
        rows.add(record.row());
    }

    void checkIdsAreDistinct() {
        if (chosenIds.isEmpty()) {
            return;
        }
        TableReader staged = asTable();
        IntArrayList same = new IntArrayList();
        chosenIds.forEach((int record) -> {
            same.clear();
            staged.lookup(Table.BY_ID, staged.key(Property.ID, record), same);
            if (same.size() > 1) {
                same.sort(null);
                throw GraphException.invalidInput("%s %s is also on line %d"
                                .formatted(rows.type().name(), Values.describe(staged.id(record)), lines.of(record)))
                        .at("line " + lines.of(same.getInt(1)));
            }
        });
    }

    void placeIn(Draft draft, LoadMode mode) {
        RoaringBitmap replaced = new RoaringBitmap();
        TableReader stored = draft.reader(rows.type());
        if (mode == LoadMode.OVERWRITE) {
            draft.delete(rows.type(), stored.table().live());
        } else if (stored.table().liveRows() > 0 && !chosenIds.isEmpty()) {
            TableReader staged = asTable();
            chosenIds.forEach((int record) -> {
                int row = stored.find(staged.key(Property.ID, record));
                if (row != Table.NO_ROW) {
                    if (mode == LoadMode.APPEND) {
                        throw conflict(staged.id(record)).at("line " + lines.of(record));
                    }
                    replaced.add(row);
                }
            });
        }
        draft.put(rows, replaced);
    }

    /** Adds the line of the record that has this id, if one does. */
    GraphException locate(GraphException failure, String id) {
        int record = asTable().find(Key.of(id));
        return record == Table.NO_ROW ? failure : failure.at("line " + lines.of(record));
    }

    private TableReader asTable() {
        Table table = Table.of(rows.type(), rows.isSmall() ? List.of() : rows.flush(), files);
        List<Change> small = rows.rows().stream()
                .map(row -> new Change(Change.Kind.INSERT, 0, row))
                .toList();
        return table.apply(small).reader(Blocking.ALLOWED);
    }

    private GraphException conflict(String id) {
        EntityType type = rows.type();
        return new GraphException(
                ErrorCode.KEY_CONFLICT,
                "%s %s already exists; load with mode merge to replace it".formatted(type.name(), Values.describe(id)),
                new ErrorDetail.KeyConflict(type.kind(), type.name(), id));
    }
}
