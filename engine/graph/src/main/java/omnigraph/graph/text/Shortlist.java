package omnigraph.graph.text;

import java.util.Arrays;
import omnigraph.graph.search.Hits;
import omnigraph.graph.search.Matches;
import omnigraph.graph.table.Table;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Collects the rows that score well enough, to ask about many at once whether they match. */
final class Shortlist {
    private static final int FIRST_ROWS = 32;
    private static final int MAX_ROWS = 512;

    private final Table table;
    private final Matches matches;
    private final Hits hits;
    private final int[] rows;
    private final float[] scores;
    private int size;
    private int room = FIRST_ROWS;

    Shortlist(Table table, Matches matches, Hits hits) {
        this.table = table;
        this.matches = matches;
        this.hits = hits;
        this.rows = new int[matches.isEverything() ? 0 : MAX_ROWS];
        this.scores = new float[rows.length];
    }

    /** The least score that is of use. */
    float bar() {
        return (float) Math.max(0, hits.bar());
    }

    boolean wantsAll() {
        return hits.wanted() == Hits.ALL;
    }

    /** The only rows that are of use, if there are such and listing them is within the budget. */
    @Nullable
    RoaringBitmap only(long budget) {
        return matches.isEverything() ? null : matches.list(budget);
    }

    void offer(int row, float score) {
        if (score < hits.bar() || !table.isLive(row)) {
            return;
        }
        if (matches.isEverything()) {
            hits.offer(row, score);
            return;
        }
        rows[size] = row;
        scores[size++] = score;
        if (size == room) {
            flush();
            room = Math.min(2 * room, MAX_ROWS);
        }
    }

    void flush() {
        int[] kept = Arrays.copyOf(rows, size);
        int count = size == 0 ? 0 : matches.retain(kept, size);
        for (int i = 0, next = 0; next < count; i++) {
            if (rows[i] == kept[next]) {
                hits.offer(kept[next++], scores[i]);
            }
        }
        size = 0;
    }
}
