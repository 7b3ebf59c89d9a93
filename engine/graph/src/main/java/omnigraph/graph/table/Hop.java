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

    // The node file that the last hint named. Most tables keep most rows in one.
    private int hintedSerial = -1;
    private int hintedStart;

    public Hop(TableReader edges, boolean forward, TableReader near, TableReader far) {
        this.edges = edges;
        this.forward = forward;
        this.near = near;
        this.far = far;
        table = edges.table();
        adjacency = new ArrayList<>(table.files.length);
        for (SharedFile file : table.files) {
            adjacency.add(table.dataFiles
                    .cache()
                    .pin(table.dataFiles.adjacency(table.type(), file, forward), edges.blocking));
        }
    }

    /**
     * For each live edge at {@code node}, appends the node at its other end, and the edge itself if asked.
     *
     * <p>An edge whose other end is missing is skipped. Only a write in progress can hold one.
     *
     * @return true only if no node was appended twice
     */
    public boolean expand(int node, IntArrayList nodes, @Nullable IntArrayList edgeRows) {
        Key id = near.key(Property.ID, node);
        int sources = 0;
        boolean parallel = false;
        for (int file = 0; file < adjacency.size(); file++) {
            Adjacency csr = adjacency.get(file).get();
            int end = csr.nearIds().find(id);
            if (end != KeyDictionary.ABSENT) {
                sources++;
                parallel |= csr.neighbours(end) < csr.end(end) - csr.start(end);
                expand(csr, end, table.starts[file], nodes, edgeRows);
            }
        }
        IntList recent = overlayEdges(id);
        for (int i = 0; i < recent.size(); i++) {
            add(far.find(farId(recent.getInt(i))), recent.getInt(i), nodes, edgeRows);
        }
        return !parallel && sources + recent.size() <= 1;
    }

    private void expand(Adjacency csr, int end, int firstEdge, IntArrayList nodes, @Nullable IntArrayList edgeRows) {
        int from = csr.start(end);
        int to = csr.end(end);
        edges.expect(to - from);
        nodes.ensureCapacity(nodes.isEmpty() ? to - from : 0);
        boolean needsEdges = edgeRows != null || table.dead.size() > 0;
        for (int position = from; position < to; position++) {
            int edge = needsEdges ? firstEdge + csr.edge(position) : Table.NO_ROW;
            if (!needsEdges || table.isLive(edge)) {
                add(resolve(csr, csr.far(position)), edge, nodes, edgeRows);
            }
        }
    }

    /** Appends the live edges that lead from {@code node} to {@code other}. It searches, so a hub costs little more. */
    public void between(int node, int other, IntArrayList edgeRows) {
        Key id = near.key(Property.ID, node);
        Key otherId = far.key(Property.ID, other);
        for (int file = 0; file < adjacency.size(); file++) {
            Adjacency csr = adjacency.get(file).get();
            int end = csr.nearIds().find(id);
            int farEnd = end == KeyDictionary.ABSENT ? end : csr.farIds().find(otherId);
            if (farEnd != KeyDictionary.ABSENT) {
                for (int at = csr.seek(end, farEnd); at < csr.end(end) && csr.far(at) == farEnd; at++) {
                    edges.addIfLive(table.starts[file] + csr.edge(at), edgeRows);
                }
            }
        }
        IntList recent = overlayEdges(id);
        for (int i = 0; i < recent.size(); i++) {
            if (farId(recent.getInt(i)).equals(otherId)) {
                edgeRows.add(recent.getInt(i));
            }
        }
    }

    /** How many live edges the node has. Like {@link #countNeighbours}, it takes every other end to exist. */
    public int countEdges(int node) {
        return count(node, false);
    }

    /** How many different nodes they lead to; or {@link #UNKNOWN}, if only listing them would tell. */
    public int countNeighbours(int node) {
        return count(node, true);
    }

    private int count(int node, boolean distinct) {
        Key id = near.key(Property.ID, node);
        int count = overlayEdges(id).size();
        int sources = count;
        for (int file = 0; file < adjacency.size(); file++) {
            Adjacency csr = adjacency.get(file).get();
            int end = csr.nearIds().find(id);
            if (end != KeyDictionary.ABSENT) {
                sources++;
                count += count(csr, end, table.starts[file], distinct);
            }
        }
        return distinct && sources > 1 ? UNKNOWN : count;
    }

    private int count(Adjacency csr, int end, int firstEdge, boolean distinct) {
        if (table.dead.size() == 0) {
            return distinct ? csr.neighbours(end) : csr.end(end) - csr.start(end);
        }
        edges.expect(csr.end(end) - csr.start(end));
        int count = 0;
        int previous = KeyDictionary.ABSENT;
        for (int position = csr.start(end); position < csr.end(end); position++) {
            if (table.isLive(firstEdge + csr.edge(position)) && !(distinct && csr.far(position) == previous)) {
                previous = csr.far(position);
                count++;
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
        for (int file = 0; file < nodes.files.length; file++) {
            if (nodes.files[file].serial() == serial) {
                hintedSerial = serial;
                hintedStart = nodes.starts[file];
                return true;
            }
        }
        return false;
    }

    private int resolveById(Adjacency csr, int farEnd) {
        Table nodes = far.table();
        int row = far.find(csr.farIds().key(farEnd));
        if (row != Table.NO_ROW && row < nodes.overlayStart()) {
            int file = nodes.fileOf(row);
            csr.hint(farEnd, (long) nodes.files[file].serial() << Integer.SIZE | (row - nodes.starts[file]));
        }
        return row;
    }
}
