package omnigraph.graph.exec;

import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A set of rows of one table that remembers their order, and is cleared and filled many times. It starts as a small
 * hash table, and becomes a bit for every row once it has done as much work as allocating those would take.
 */
final class NodeSet {
    private static final int FIRST_CELLS = 64;

    private final int rowLimit;
    private final IntArrayList members = new IntArrayList(0);
    /** Open addressing. A cell holds a row plus one. */
    private int[] cells = new int[FIRST_CELLS];

    private long @Nullable [] bits;
    private int cellsPrepared;

    NodeSet(int rowLimit) {
        this.rowLimit = rowLimit;
    }

    int size() {
        return members.size();
    }

    /** The member that was added after so many others. */
    int get(int index) {
        return members.getInt(index);
    }

    boolean contains(int row) {
        return bits == null ? cells[probe(row)] != 0 : (bits[row >>> 6] >>> row & 1) != 0;
    }

    /** Tells whether the row is new. */
    boolean add(int row) {
        if (contains(row)) {
            return false;
        }
        members.add(row);
        mark(row);
        if (bits == null && members.size() > cells.length / 2) {
            rebuild(4 * cells.length);
        }
        return true;
    }

    void clear() {
        if (bits != null) {
            for (int i = 0; i < members.size(); i++) {
                bits[members.getInt(i) >>> 6] = 0;
            }
            members.clear();
        } else if (!members.isEmpty()) {
            members.clear();
            rebuild(FIRST_CELLS);
        }
    }

    long bytes() {
        return Integer.BYTES * ((long) members.elements().length + cells.length)
                + (bits == null ? 0 : (long) Long.BYTES * bits.length);
    }

    private void mark(int row) {
        if (bits == null) {
            cells[probe(row)] = row + 1;
        } else {
            bits[row >>> 6] |= 1L << row;
        }
    }

    private int probe(int row) {
        int mask = cells.length - 1;
        int at = HashCommon.mix(row) & mask;
        while (cells[at] != 0 && cells[at] != row + 1) {
            at = (at + 1) & mask;
        }
        return at;
    }

    private void rebuild(int cellCount) {
        cellsPrepared += cellCount;
        if (cellsPrepared > rowLimit / Long.SIZE) {
            bits = new long[rowLimit / Long.SIZE + 1];
        } else if (cellCount == cells.length) {
            Arrays.fill(cells, 0);
        } else {
            cells = new int[cellCount];
        }
        for (int i = 0; i < members.size(); i++) {
            mark(members.getInt(i));
        }
    }
}
