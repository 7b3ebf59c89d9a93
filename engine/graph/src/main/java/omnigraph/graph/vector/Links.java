package omnigraph.graph.vector;

import static org.apache.lucene.search.DocIdSetIterator.NO_MORE_DOCS;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.lucene.util.hnsw.HnswGraph;
import org.apache.lucene.util.hnsw.NeighborArray;
import org.apache.lucene.util.hnsw.OnHeapHnswGraph;
import org.jspecify.annotations.Nullable;

/** A finished HNSW graph in a few arrays, which any number of threads may walk. Its nodes are the rows of a file. */
final class Links {
    static final Links NONE = new Links(0, new RowLists[0]);

    private final int entry;
    private final RowLists[] levels;

    private Links(int entry, RowLists[] levels) {
        this.entry = entry;
        this.levels = levels;
    }

    static Links of(OnHeapHnswGraph graph, int rows) {
        RowLists[] levels = new RowLists[graph.numLevels()];
        Arrays.setAll(levels, level -> RowLists.of(rows, row -> neighbours(graph, level, row)));
        return new Links(graph.entryNode(), levels);
    }

    /** On the lowest level every row has a list, so that a walk need not search for it. */
    private static @Nullable IntList neighbours(OnHeapHnswGraph graph, int level, int row) {
        if (!graph.nodeExistAtLevel(level, row)) {
            return level == 0 ? IntList.of() : null;
        }
        NeighborArray linked = graph.getNeighbors(level, row);
        return IntArrayList.wrap(linked.nodes(), linked.size());
    }

    static Links readFrom(ByteBuffer in) {
        int entry = in.getInt();
        RowLists[] levels = new RowLists[in.getInt()];
        Arrays.setAll(levels, _ -> RowLists.readFrom(in));
        return new Links(entry, levels);
    }

    void writeTo(ByteBuffer out) {
        out.putInt(entry).putInt(levels.length);
        for (RowLists level : levels) {
            level.writeTo(out);
        }
    }

    int bytes() {
        return 2 * Integer.BYTES
                + Arrays.stream(levels).mapToInt(RowLists::bytes).sum();
    }

    /** The graph as Lucene's searcher reads it, for one thread. */
    HnswGraph cursor() {
        return new Cursor();
    }

    private final class Cursor extends HnswGraph {
        private int[] neighbours = {};
        private int start;
        private int next;
        private int end;

        @Override
        public void seek(int level, int node) {
            RowLists links = levels[level];
            int position = links.position(node);
            neighbours = links.rows();
            start = links.starts()[position];
            next = start;
            end = links.starts()[position + 1];
        }

        @Override
        public int nextNeighbor() {
            return next < end ? neighbours[next++] : NO_MORE_DOCS;
        }

        @Override
        public int neighborCount() {
            return end - start;
        }

        @Override
        public int size() {
            return levels[0].size();
        }

        @Override
        public int numLevels() {
            return levels.length;
        }

        @Override
        public int maxConn() {
            return Construction.LINKS;
        }

        @Override
        public int entryNode() {
            return entry;
        }

        @Override
        public NodesIterator getNodesOnLevel(int level) {
            int[] nodes = levels[level].owners();
            return level == 0 ? new DenseNodesIterator(size()) : new ArrayNodesIterator(nodes, nodes.length);
        }
    }
}
