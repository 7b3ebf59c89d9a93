package omnigraph.graph.load;

import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Arrays;
import java.util.BitSet;
import omnigraph.graph.write.RowBuffer;
import org.roaringbitmap.RoaringBitmap;

/** The records of one type in a load, numbered from 0 in the order of the input. */
final class StagedTable {
    private final RowBuffer rows;
    private final String unit;
    private final LineNumbers lines = new LineNumbers();
    private final RoaringBitmap chosenIds = new RoaringBitmap();

    /** By column position. */
    private final RoaringBitmap[] gaveNull;

    StagedTable(RowBuffer rows, String unit) {
        this.unit = unit;
        this.rows = rows;
        gaveNull = new RoaringBitmap[rows.type().columns().size()];
        Arrays.setAll(gaveNull, _ -> new RoaringBitmap());
    }

    void add(ParsedRows parsed, int linesBefore) {
        int first = lines.size();
        BitSet generated = parsed.generatedIds();
        for (int from = generated.nextClearBit(0); from < parsed.size(); ) {
            int next = generated.nextSetBit(from);
            int to = next < 0 ? parsed.size() : next;
            chosenIds.add((long) first + from, (long) first + to);
            from = generated.nextClearBit(to);
        }
        IntList nulls = parsed.givenNulls();
        for (int pair = 0; pair < nulls.size(); pair += 2) {
            gaveNull[nulls.getInt(pair + 1)].add(first + nulls.getInt(pair));
        }
        lines.addAll(parsed.lines(), linesBefore);
        rows.addAll(parsed.columns());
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

    /** Where the record is in the input. */
    String place(int record) {
        return unit + " " + lines.of(record);
    }

    /** In an upsert, whether the record set this column to null rather than leave it out. */
    boolean gaveNull(int record, int position) {
        return gaveNull[position].contains(record);
    }
}
