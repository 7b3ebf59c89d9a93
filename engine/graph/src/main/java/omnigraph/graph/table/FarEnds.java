package omnigraph.graph.table;

import omnigraph.graph.index.Adjacency;

/** Finds the rows of the nodes at the far ends of an {@link Adjacency}, by its hints where they hold. */
final class FarEnds {
    private final TableReader reader;
    private final Table nodes;

    // The node file that the last hint named. Most tables keep most rows in one.
    private int hintedSerial = -1;
    private int hintedStart;

    FarEnds(TableReader reader) {
        this.reader = reader;
        this.nodes = reader.table();
    }

    /** The node's live row, or {@link Table#NO_ROW}. */
    int row(Adjacency csr, int farEnd) {
        long hint = csr.hint(farEnd);
        int serial = (int) (hint >>> Integer.SIZE);
        if (serial == hintedSerial || switchTo(serial)) {
            int row = hintedStart + (int) hint;
            if (nodes.isLive(row)) {
                return row;
            }
        }
        return rowById(csr, farEnd);
    }

    private boolean switchTo(int serial) {
        for (int file = 0; file < nodes.files.length; file++) {
            if (nodes.files[file].serial() == serial) {
                hintedSerial = serial;
                hintedStart = nodes.starts[file];
                return true;
            }
        }
        return false;
    }

    private int rowById(Adjacency csr, int farEnd) {
        int row = reader.find(csr.farIds().key(farEnd));
        if (row != Table.NO_ROW && row < nodes.overlayStart()) {
            int file = nodes.fileOf(row);
            csr.hint(farEnd, (long) nodes.files[file].serial() << Integer.SIZE | (row - nodes.starts[file]));
        }
        return row;
    }
}
