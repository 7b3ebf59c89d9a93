package omnigraph.graph.load;

import java.util.Arrays;
import omnigraph.graph.write.RowBuffer;
import org.roaringbitmap.RoaringBitmap;

/** The records of one type in a load, numbered from 0 in the order of the input. */
final class StagedTable {
    private final RowBuffer rows;
    private final LineNumbers lines = new LineNumbers();
    private final RoaringBitmap chosenIds = new RoaringBitmap();

    /** By column position. */
    private final RoaringBitmap[] gaveNull;

    StagedTable(RowBuffer rows) {
        this.rows = rows;
        gaveNull = new RoaringBitmap[rows.type().columns().size()];
        Arrays.setAll(gaveNull, _ -> new RoaringBitmap());
    }

    void add(ParsedRow record) {
        if (!record.generatedId()) {
            chosenIds.add(lines.size());
        }
        record.givenNulls().forEach((int position) -> gaveNull[position].add(lines.size()));
        lines.add(record.line());
        rows.add(record.row());
    }

    RowBuffer rows() {
        return rows;
    }

    long size() {
        return lines.size();
    }

    /** The records whose ids could clash, with each other or with stored ones. */
    RoaringBitmap chosenIds() {
        return chosenIds;
    }

    int line(int record) {
        return lines.of(record);
    }

    /** In an upsert, whether the record set this column to null rather than leave it out. */
    boolean gaveNull(int record, int position) {
        return gaveNull[position].contains(record);
    }
}
