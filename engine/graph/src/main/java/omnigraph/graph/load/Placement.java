package omnigraph.graph.load;

import java.util.List;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.ErrorDetail;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Values;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.index.Key;
import omnigraph.graph.table.Change;
import omnigraph.graph.table.DataFiles;
import omnigraph.graph.table.KeyJoin;
import omnigraph.graph.table.Table;
import omnigraph.graph.write.Draft;
import omnigraph.graph.write.RowBuffer;
import omnigraph.graph.write.RowRules;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** What a load's records of one type do to that type's table, by the load's mode. */
final class Placement {
    private final StagedTable staged;
    private final LoadMode mode;

    /** The records as a table, in which a record's number is its row. */
    private final Table records;

    Placement(StagedTable staged, LoadMode mode, DataFiles files) {
        this.staged = staged;
        this.mode = mode;
        RowBuffer rows = staged.rows();
        records = Table.of(rows.type(), rows.isSmall() ? List.of() : rows.flush(), files)
                .apply(rows.rows().stream()
                        .map(row -> new Change(Change.Kind.INSERT, row))
                        .toList());
    }

    EntityType type() {
        return records.type();
    }

    void checkIdsAreDistinct() {
        int record = joinedWith(records).firstOutside(0, 1);
        if (record != Table.NO_ROW) {
            throw GraphException.invalidInput("%s %s is also on %s"
                            .formatted(type().name(), Values.describe(id(record)), staged.place(record)))
                    .at(place(RowRules.twin(records.probe(), Table.BY_ID, record)));
        }
    }

    void placeIn(Draft draft, Leftovers leftovers) {
        Table stored = draft.table(type(), Blocking.ALLOWED);
        switch (mode) {
            case APPEND -> {
                int record = joinedWith(stored).firstOutside(0, 0);
                if (record != Table.NO_ROW) {
                    throw conflict(record);
                }
                draft.put(staged.rows(), new RoaringBitmap());
            }
            case MERGE -> draft.put(staged.rows(), joinedWith(stored).matches());
            case UPSERT -> {
                RoaringBitmap replaced = joinedWith(stored).matches();
                Upsert upsert = new Upsert(staged, records);
                if (replaced.isEmpty()) {
                    upsert.checkAllAreWhole();
                    draft.put(staged.rows(), replaced);
                } else {
                    RowBuffer patched = draft.newRows(type());
                    leftovers.add(patched);
                    upsert.patchAll(stored, patched);
                    draft.put(patched, replaced);
                }
            }
            case OVERWRITE -> {
                draft.delete(type(), stored.live());
                draft.put(staged.rows(), new RoaringBitmap());
            }
        }
    }

    /**
     * For a change that was committed after the records were placed: what to do to the placed table, if anything, so
     * that it is as if the change had come first.
     */
    @Nullable
    Change carry(Change change) {
        int record = find(change.id());
        if (record == Table.NO_ROW) {
            return mode == LoadMode.OVERWRITE ? null : change;
        }
        boolean exists = change.kind() != Change.Kind.DELETE;
        return switch (mode) {
            case APPEND -> {
                if (exists) {
                    throw conflict(record);
                }
                yield null;
            }
            case MERGE, OVERWRITE -> null;
            case UPSERT ->
                new Change(
                        Change.Kind.REPLACE, new Upsert(staged, records).patch(record, exists ? change.row() : null));
        };
    }

    /** Adds the line of the record that has this id, if one does. */
    GraphException locate(GraphException failure, String id) {
        int record = find(id);
        return record == Table.NO_ROW ? failure : failure.at(place(record));
    }

    /** A generated id is in no table, so only the others take part. */
    private KeyJoin joinedWith(Table table) {
        RoaringBitmap suspects = table.liveRows() == 0 ? new RoaringBitmap() : staged.chosenIds();
        return new KeyJoin(records, Table.BY_ID, suspects, table, Table.BY_ID);
    }

    private int find(String id) {
        return records.probe().find(Key.of(id));
    }

    private String id(int record) {
        return records.probe().id(record);
    }

    private String place(int record) {
        return staged.place(record);
    }

    private GraphException conflict(int record) {
        String id = id(record);
        return new GraphException(
                        ErrorCode.KEY_CONFLICT,
                        "%s %s already exists; load with mode merge to replace it"
                                .formatted(type().name(), Values.describe(id)),
                        new ErrorDetail.KeyConflict(type().kind(), type().name(), id))
                .at(place(record));
    }
}
