package omnigraph.graph.exec;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import omnigraph.graph.table.Table;

/** Matches every live row of a table. */
final class ScanFinder implements Finder {
    private final Table table;
    private int next;

    ScanFinder(Table table) {
        this.table = table;
    }

    @Override
    public boolean find(Batch batch, int row, int wanted, IntArrayList out) {
        next = 0;
        return findMore(wanted, out);
    }

    @Override
    public boolean findMore(int wanted, IntArrayList out) {
        int end = next + Math.min(wanted, table.rowLimit() - next);
        table.addLive(next, end, out);
        next = end;
        return end < table.rowLimit();
    }
}
