package omnigraph.graph.table;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.List;
import omnigraph.compiler.catalog.Property;
import omnigraph.graph.cache.Pin;
import omnigraph.graph.index.Adjacency;
import omnigraph.graph.index.Key;
import omnigraph.graph.index.KeyDictionary;
import org.jspecify.annotations.Nullable;

/** One operation's way from nodes to their neighbours, along one edge type in one direction. Not thread-safe. */
public final class Hop {
    public static final int UNKNOWN = -1;

    private final TableReader edges;
    private final Table table;
    private final boolean forward;
    private final TableReader near;
    private final TableReader far;
    private final List<Pin<Adjacency>> adjacency;

    /** The open node's number in each file, and its live edges in the overlay. */
    private final int[] nearEnds;

    private IntList recent = IntList.of();
    /** The files that hold its edges, plus its edges in the overlay. */
    private int places;

    private boolean mayRepeat;
    /** Where {@link #next} goes on: in which file, or past the last for the overlay, and after how many edges there. */
    private int file;

    private int passed;

    // The node file that the last hint named. Most tables keep most rows in one.
    private int hintedSerial = -1;
    private int hintedStart;

    public Hop(TableReader edges, boolean forward, TableReader near, TableReader far) {
        this.edges = edges;
        this.forward = forward;
        this.near = near;
        this.far = far;
        table = edges.table();
        nearEnds = new int[table.files.length];
        adjacency = new ArrayList<>(table.files.length);
        for (SharedFile each : table.files) {
            adjacency.add(table.dataFiles
                    .cache()
                    .pin(table.dataFiles.adjacency(table.type(), each, forward), edges.blocking));
        }
    }

    /** Turns to the edges of a node. The other methods are about those. */
    public void open(int node) {
        Key id = near.key(Property.ID, node);
        recent = overlayEdges(id);
        int sources = recent.size();
        boolean parallel = false;
        for (int i = 0; i < nearEnds.length; i++) {
            Adjacency csr = adjacency.get(i).get();
            int end = csr.nearIds().find(id);
            nearEnds[i] = end;
            if (end != KeyDictionary.ABSENT) {
                sources++;
                parallel |= csr.neighbours(end) < csr.end(end) - csr.start(end);
            }
        }
        places = sources;
        mayRepeat = parallel || sources > 1;
        file = 0;
        passed = 0;
    }

    /** True only if there is no edge. */
    public boolean isEmpty() {
        return places == 0;
    }

    /** False only if no two edges lead to the same node. */
    public boolean mayRepeat() {
        return mayRepeat;
    }

    /**
     * For each live edge among the next {@code wanted}, appends the node at its other end, and the edge itself if asked.
     * An edge whose other end is missing is skipped. Only a write in progress can hold one.
     *
     * @return whether there may be more
     */
    public boolean next(int wanted, IntArrayList nodes, @Nullable IntArrayList edgeRows) {
        int left = wanted;
        for (; file < nearEnds.length; file++, passed = 0) {
            int end = nearEnds[file];
            if (end != KeyDictionary.ABSENT) {
                Adjacency csr = adjacency.get(file).get();
                int from = csr.start(end) + passed;
                int count = Math.min(left, csr.end(end) - from);
                follow(csr, from, from + count, nodes, edgeRows);
                passed += count;
                left -= count;
                if (from + count < csr.end(end)) {
                    return true;
                }
            }
        }
        for (; passed < recent.size() && left > 0; passed++, left--) {
            add(far.find(farId(recent.getInt(passed))), recent.getInt(passed), nodes, edgeRows);
        }
        return passed < recent.size();
    }

    private void follow(Adjacency csr, int from, int to, IntArrayList nodes, @Nullable IntArrayList edgeRows) {
        if (nodes.isEmpty()) {
            nodes.ensureCapacity(to - from);
        }
        int firstEdge = table.starts[file];
        boolean needsEdges = edgeRows != null || table.dead.size() > 0;
        for (int position = from; position < to; position++) {
            int edge = needsEdges ? firstEdge + csr.edge(position) : Table.NO_ROW;
            if (!needsEdges || table.isLive(edge)) {
                add(resolve(csr, csr.far(position)), edge, nodes, edgeRows);
            }
        }
    }

    /** Appends the live edges that lead to {@code other}. It searches, so a hub costs little more than a leaf. */
    public void edgesTo(int other, IntArrayList edgeRows) {
        Key otherId = far.key(Property.ID, other);
        for (int i = 0; i < nearEnds.length; i++) {
            int end = nearEnds[i];
            Adjacency csr = adjacency.get(i).get();
            int farEnd = end == KeyDictionary.ABSENT ? end : csr.farIds().find(otherId);
            if (farEnd != KeyDictionary.ABSENT) {
                for (int at = csr.seek(end, farEnd); at < csr.end(end) && csr.far(at) == farEnd; at++) {
                    edges.addIfLive(table.starts[i] + csr.edge(at), edgeRows);
                }
            }
        }
        for (int i = 0; i < recent.size(); i++) {
            if (farId(recent.getInt(i)).equals(otherId)) {
                edgeRows.add(recent.getInt(i));
            }
        }
    }

    /**
     * How many live edges there are, or how many different nodes they lead to; or {@link #UNKNOWN}, if only listing
     * them would tell. It takes every other end to exist.
     */
    public int count(boolean distinct) {
        if (distinct && places > 1) {
            return UNKNOWN;
        }
        int count = recent.size();
        for (int i = 0; i < nearEnds.length; i++) {
            int end = nearEnds[i];
            if (end != KeyDictionary.ABSENT) {
                if (table.dead.size() > 0) {
                    return UNKNOWN;
                }
                Adjacency csr = adjacency.get(i).get();
                count += distinct ? csr.neighbours(end) : csr.end(end) - csr.start(end);
            }
        }
        return count;
    }

    private IntList overlayEdges(Key id) {
        if (table.overlay.size() == 0) {
            return IntList.of();
        }
        IntArrayList rows = new IntArrayList(0);
        table.overlay.lookup(Table.byEnd(forward), id, offset -> edges.addIfLive(table.overlayStart() + offset, rows));
        return rows;
    }

    private Key farId(int edge) {
        return edges.key(Table.byEnd(!forward).getFirst(), edge);
    }

    private static void add(int node, int edge, IntArrayList nodes, @Nullable IntArrayList edgeRows) {
        if (node != Table.NO_ROW) {
            nodes.add(node);
            if (edgeRows != null) {
                edgeRows.add(edge);
            }
        }
    }

    private int resolve(Adjacency csr, int farEnd) {
        long hint = csr.hint(farEnd);
        int serial = (int) (hint >>> Integer.SIZE);
        if (serial == hintedSerial || switchTo(serial)) {
            int row = hintedStart + (int) hint;
            if (far.table().isLive(row)) {
                return row;
            }
        }
        return resolveById(csr, farEnd);
    }

    private boolean switchTo(int serial) {
        Table nodes = far.table();
        for (int at = 0; at < nodes.files.length; at++) {
            if (nodes.files[at].serial() == serial) {
                hintedSerial = serial;
                hintedStart = nodes.starts[at];
                return true;
            }
        }
        return false;
    }

    private int resolveById(Adjacency csr, int farEnd) {
        Table nodes = far.table();
        int row = far.find(csr.farIds().key(farEnd));
        if (row != Table.NO_ROW && row < nodes.overlayStart()) {
            int at = nodes.fileOf(row);
            csr.hint(farEnd, (long) nodes.files[at].serial() << Integer.SIZE | (row - nodes.starts[at]));
        }
        return row;
    }
}
