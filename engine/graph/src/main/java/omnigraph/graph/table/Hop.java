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
import omnigraph.graph.index.Span;
import org.jspecify.annotations.Nullable;

/** One operation's way from nodes to their neighbours, along one edge type in one direction. Not thread-safe. */
public final class Hop {
    public static final int UNKNOWN = -1;

    private final TableReader edges;
    private final Table table;
    private final boolean forward;
    private final TableReader near;
    private final TableReader far;
    private final FarEnds farEnds;
    private final List<Pin<Adjacency>> adjacency;
    /** For each edge file, each node's {@link Span} in it. */
    private final NodeNotes[] knownSpans;
    /** How many different nodes each node reaches through all the files, where that is not plain from its spans. */
    private @Nullable NodeNotes knownNeighbours;

    private RecentEnds.@Nullable Marks recentEnds;

    // The open node: where it is stored, its span in each file, and its live edges in the overlay.
    private int nodeFile;
    private int nodeOffset;
    private final long[] spans;
    private IntList recent = IntList.of();
    /** Counts dead edges too. */
    private int degree;

    private boolean looksDistinct;

    /** Where {@link #next} goes on: in which file, or past the last for the overlay, and after how many edges there. */
    private int file;

    private int passed;

    public Hop(TableReader edges, boolean forward, TableReader near, TableReader far) {
        this.edges = edges;
        this.forward = forward;
        this.near = near;
        this.far = far;
        table = edges.table();
        farEnds = new FarEnds(far);
        spans = new long[table.files.length];
        knownSpans = new NodeNotes[spans.length];
        adjacency = new ArrayList<>(spans.length);
        DataFiles files = table.dataFiles;
        for (int i = 0; i < spans.length; i++) {
            SharedFile each = table.files[i];
            adjacency.add(files.cache().pin(files.adjacency(table.type(), each, forward), edges.blocking));
            knownSpans[i] = new NodeNotes(near, nodes -> DataFiles.spans(nodes, each, forward));
        }
    }

    /** Turns to the edges of a node. The other methods are about those. */
    public void open(int node) {
        nodeFile = near.table().fileOf(node);
        nodeOffset = node - near.table().starts[nodeFile];
        recent = mayHaveRecent(node) ? overlayEdges(near.key(Property.ID, node)) : IntList.of();
        int places = recent.size();
        int total = recent.size();
        boolean parallel = false;
        for (int i = 0; i < spans.length; i++) {
            long span = knownSpans[i].get(nodeFile, nodeOffset);
            if (span == NodeNotes.NONE) {
                span = adjacency.get(i).get().span(near.key(Property.ID, node));
                knownSpans[i].set(nodeFile, nodeOffset, span);
            }
            spans[i] = span;
            total += Span.size(span);
            places += Math.min(1, Span.size(span));
            parallel |= Span.hasParallelEdges(span);
        }
        degree = total;
        looksDistinct = !parallel && places <= 1;
        file = 0;
        passed = 0;
    }

    /** True only if there is no edge. */
    public boolean isEmpty() {
        return degree == 0;
    }

    /** False only if no two edges lead to the same node. */
    public boolean mayRepeat() {
        return !looksDistinct && count(true) != degree;
    }

    /**
     * For each live edge among the next {@code wanted}, appends the node at its other end, and the edge itself if asked.
     * An edge whose other end is missing is skipped. Only a write in progress can hold one.
     *
     * @return whether there may be more
     */
    public boolean next(int wanted, IntArrayList nodes, @Nullable IntArrayList edgeRows) {
        int left = wanted;
        if (nodes.isEmpty()) {
            nodes.ensureCapacity(Math.min(wanted, degree));
        }
        for (; file < spans.length; file++, passed = 0) {
            int size = Span.size(spans[file]);
            int count = Math.min(left, size - passed);
            if (count > 0) {
                int from = Span.start(spans[file]) + passed;
                follow(adjacency.get(file).get(), from, from + count, nodes, edgeRows);
            }
            passed += count;
            left -= count;
            if (passed < size) {
                return true;
            }
        }
        for (; passed < recent.size() && left > 0; passed++, left--) {
            add(far.find(farId(recent.getInt(passed))), recent.getInt(passed), nodes, edgeRows);
        }
        return passed < recent.size();
    }

    private void follow(Adjacency csr, int from, int to, IntArrayList nodes, @Nullable IntArrayList edgeRows) {
        int firstEdge = table.starts[file];
        boolean needsEdges = edgeRows != null || table.dead.size() > 0;
        for (int position = from; position < to; position++) {
            int edge = needsEdges ? firstEdge + csr.edge(position) : Table.NO_ROW;
            if (!needsEdges || table.isLive(edge)) {
                add(farEnds.row(csr, csr.far(position)), edge, nodes, edgeRows);
            }
        }
    }

    /** Appends the live edges that lead to {@code other}. It searches, so a hub costs little more than a leaf. */
    public void edgesTo(int other, IntArrayList edgeRows) {
        Key otherId = far.key(Property.ID, other);
        for (int i = 0; i < spans.length; i++) {
            int end = Span.start(spans[i]) + Span.size(spans[i]);
            Adjacency csr = adjacency.get(i).get();
            int farEnd = Span.size(spans[i]) == 0
                    ? KeyDictionary.ABSENT
                    : csr.farIds().find(otherId);
            if (farEnd != KeyDictionary.ABSENT) {
                for (int at = csr.seek(spans[i], farEnd); at < end && csr.far(at) == farEnd; at++) {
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
        if (table.dead.size() > 0 && degree > recent.size()) {
            return UNKNOWN;
        }
        if (!distinct || looksDistinct) {
            return degree;
        }
        long known = followsFromFiles() ? knownNeighbours().get(nodeFile, nodeOffset) : NodeNotes.NONE;
        return known == NodeNotes.NONE ? UNKNOWN : (int) known;
    }

    /** Tells what listing all the different neighbours came to, so that the next reader need not. */
    public void counted(int neighbours) {
        if (followsFromFiles()) {
            knownNeighbours().set(nodeFile, nodeOffset, neighbours);
        }
    }

    private boolean followsFromFiles() {
        return recent.isEmpty() && table.dead.size() == 0;
    }

    private NodeNotes knownNeighbours() {
        if (knownNeighbours == null) {
            knownNeighbours = new NodeNotes(near, nodes -> DataFiles.neighbourCounts(nodes, table.files, forward));
        }
        return knownNeighbours;
    }

    private boolean mayHaveRecent(int node) {
        if (table.overlay.size() == 0) {
            return false;
        }
        if (recentEnds == null) {
            recentEnds = table.overlay.ends(forward).of(table, near);
        }
        return recentEnds == null || nodeFile == near.table().files.length || recentEnds.has(node);
    }

    private IntList overlayEdges(Key id) {
        IntArrayList rows = new IntArrayList(0);
        table.lookupInOverlay(Table.byEnd(forward), id, rows);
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
}
