package omnigraph.graph.vector;

import static org.apache.lucene.search.DocIdSetIterator.NO_MORE_DOCS;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.lucene.util.hnsw.HnswGraph;
import org.apache.lucene.util.hnsw.NeighborArray;
import org.apache.lucene.util.hnsw.OnHeapHnswGraph;

/** A finished HNSW graph in a few arrays, which any number of threads may walk. Its nodes are the rows of a file. */
final class Links {
    static final Links NONE = new Links(0, new Level[0]);

    private final int entry;
    private final Level[] levels;

    /** The neighbours of the i-th of {@code nodes} begin at {@code starts[i]}. The lowest level has every row, and lists none. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Level(int[] nodes, int[] starts, int[] neighbours) {
        int[][] arrays() {
            return new int[][] {nodes, starts, neighbours};
        }
    }

    private Links(int entry, Level[] levels) {
        this.entry = entry;
        this.levels = levels;
    }

    static Links of(OnHeapHnswGraph graph, int rows) {
        Level[] levels = new Level[graph.numLevels()];
        for (int level = 0; level < levels.length; level++) {
            IntArrayList nodes = new IntArrayList();
            IntArrayList starts = IntArrayList.of(0);
            IntArrayList neighbours = new IntArrayList();
            for (int row = 0; row < rows; row++) {
                boolean present = graph.nodeExistAtLevel(level, row);
                if (present) {
                    NeighborArray linked = graph.getNeighbors(level, row);
                    neighbours.addElements(neighbours.size(), linked.nodes(), 0, linked.size());
                }
                if (present && level > 0) {
                    nodes.add(row);
                }
                if (present || level == 0) {
                    starts.add(neighbours.size());
                }
            }
            levels[level] = new Level(nodes.toIntArray(), starts.toIntArray(), neighbours.toIntArray());
        }
        return new Links(graph.entryNode(), levels);
    }

    static Links readFrom(ByteBuffer in) {
        int entry = in.getInt();
        Level[] levels = new Level[in.getInt()];
        Arrays.setAll(levels, _ -> new Level(readInts(in), readInts(in), readInts(in)));
        return new Links(entry, levels);
    }

    void writeTo(ByteBuffer out) {
        out.putInt(entry).putInt(levels.length);
        for (Level level : levels) {
            for (int[] ints : level.arrays()) {
                out.putInt(ints.length).asIntBuffer().put(ints);
                out.position(out.position() + Integer.BYTES * ints.length);
            }
        }
    }

    /** As written, and near enough in memory. */
    int bytes() {
        int ints = 2;
        for (Level level : levels) {
            ints += Arrays.stream(level.arrays())
                    .mapToInt(each -> 1 + each.length)
                    .sum();
        }
        return Integer.BYTES * ints;
    }

    /** The graph as Lucene's searcher reads it, for one thread. */
    HnswGraph cursor() {
        return new Cursor();
    }

    private static int[] readInts(ByteBuffer in) {
        int[] ints = new int[in.getInt()];
        in.asIntBuffer().get(ints);
        in.position(in.position() + Integer.BYTES * ints.length);
        return ints;
    }

    private final class Cursor extends HnswGraph {
        private int[] neighbours = {};
        private int start;
        private int next;
        private int end;

        @Override
        public void seek(int level, int node) {
            Level links = levels[level];
            int position = level == 0 ? node : Arrays.binarySearch(links.nodes, node);
            neighbours = links.neighbours;
            start = links.starts[position];
            next = start;
            end = links.starts[position + 1];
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
            return levels[0].starts.length - 1;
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
            int[] nodes = levels[level].nodes;
            return level == 0 ? new DenseNodesIterator(size()) : new ArrayNodesIterator(nodes, nodes.length);
        }
    }
}
