package omnigraph.graph.table;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import omnigraph.compiler.catalog.Property;
import omnigraph.graph.cache.Pin;
import omnigraph.graph.index.Adjacency;
import omnigraph.graph.index.Key;
import omnigraph.graph.index.KeyDictionary;
import omnigraph.graph.index.KeyIndex;
import org.jspecify.annotations.Nullable;

/** One operation's way from nodes to their neighbours, along one edge type in one direction. Not thread-safe. */
public final class Hop {
    private final TableReader edges;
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
        Table table = edges.table();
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
     */
    public void expand(int node, IntArrayList nodes, @Nullable IntArrayList edgeRows) {
        Table table = edges.table();
        Key id = near.key(Property.ID, node);
        boolean needsEdges = edgeRows != null || table.dead.size() > 0;
        for (int file = 0; file < adjacency.size(); file++) {
            Adjacency csr = adjacency.get(file).get();
            KeyIndex index = csr.near();
            int group = index.groups().find(id);
            if (group == KeyDictionary.ABSENT) {
                continue;
            }
            for (int position = index.start(group), end = index.end(group); position < end; position++) {
                int edge = needsEdges ? table.starts[file] + index.row(position) : Table.NO_ROW;
                if (!needsEdges || table.isLive(edge)) {
                    add(resolve(csr, csr.far(position)), edge, nodes, edgeRows);
                }
            }
        }
        if (table.overlay.size() > 0) {
            Property farEnd = Table.byEnd(!forward).getFirst();
            table.overlay.lookup(Table.byEnd(forward), id, offset -> {
                int edge = table.overlayStart() + offset;
                if (table.isLive(edge)) {
                    add(far.find(edges.key(farEnd, edge)), edge, nodes, edgeRows);
                }
            });
        }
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
        int row = far.find(csr.farId(farEnd));
        if (row != Table.NO_ROW && row < nodes.overlayStart()) {
            int file = nodes.fileOf(row);
            csr.hint(farEnd, (long) nodes.files[file].serial() << Integer.SIZE | (row - nodes.starts[file]));
        }
        return row;
    }
}
