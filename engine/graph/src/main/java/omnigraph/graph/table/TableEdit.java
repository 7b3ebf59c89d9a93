package omnigraph.graph.table;

import org.roaringbitmap.RoaringBitmap;

/**
 * A table before and after a write in progress. The later one comes from the earlier by {@link Table#apply}, {@link
 * Table#without} and {@link Table#withFiles}, so their rows line up and the difference costs what it holds.
 */
public record TableEdit(Table before, Table after) {

    /** The rows of {@link #after} that the write added and left alive. */
    public RoaringBitmap added() {
        RoaringBitmap added = after.live(after.overlayStart() + before.overlay.size(), after.rowLimit());
        if (after.overlayStart() > before.overlayStart()) {
            added.or(after.live(before.overlayStart(), after.overlayStart()));
        }
        return added;
    }

    /** The rows of {@link #before} that the write deleted or replaced. */
    public RoaringBitmap removed() {
        RoaringBitmap removed = new RoaringBitmap();
        int shift = after.overlayStart() - before.overlayStart();
        int inPlace = shift == 0 ? before.rowLimit() : before.overlayStart();
        after.dead.forEachNotIn(before.dead, 0, inPlace, removed::add);
        for (int row = inPlace; row < before.rowLimit(); row++) {
            if (before.isLive(row) && !after.isLive(row + shift)) {
                removed.add(row);
            }
        }
        return removed;
    }
}
