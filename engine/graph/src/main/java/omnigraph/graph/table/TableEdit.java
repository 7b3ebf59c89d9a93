package omnigraph.graph.table;

import java.util.function.IntConsumer;
import org.roaringbitmap.RoaringBitmap;

/**
 * A table before and after a write in progress. The later one comes from the earlier by {@link Table#apply}, {@link
 * Table#without} and {@link Table#withFiles}, so their rows line up and the difference costs what it holds.
 */
public record TableEdit(Table before, Table after) {

    /** Visits the rows of {@link #after} that the write added and left alive. */
    public void forEachAdded(IntConsumer action) {
        after.forEachLive(before.overlayStart(), after.overlayStart(), action);
        after.forEachLive(after.overlayStart() + before.overlay.size(), after.rowLimit(), action);
    }

    /** The rows of {@link #before} that the write deleted or replaced. */
    public RoaringBitmap removed() {
        RoaringBitmap removed = new RoaringBitmap();
        after.dead.forEachNotIn(before.dead, before.overlayStart(), removed::add);
        int shift = after.overlayStart() - before.overlayStart();
        for (int row = before.overlayStart(); row < before.rowLimit(); row++) {
            if (before.isLive(row) && !after.isLive(row + shift)) {
                removed.add(row);
            }
        }
        return removed;
    }
}
