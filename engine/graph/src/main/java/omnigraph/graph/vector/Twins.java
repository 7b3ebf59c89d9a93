package omnigraph.graph.vector;

import it.unimi.dsi.fastutil.ints.Int2IntOpenCustomHashMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntHash;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Arrays;
import omnigraph.storage.column.VectorColumn;

/**
 * Groups the rows whose vectors are equal. Only the first of each group joins a graph: equal nodes link to one another
 * and little else, so they would trap a walk.
 */
final class Twins {
    private final IntArrayList firsts = new IntArrayList();
    private final Int2ObjectMap<IntList> laterByFirst = new Int2ObjectOpenHashMap<>();
    private final int rowLimit;

    Twins(VectorColumn vectors) {
        rowLimit = vectors.size();
        var firstByVector = new Int2IntOpenCustomHashMap(rowLimit, new ByVector(vectors));
        for (int row = 0; row < rowLimit; row++) {
            if (vectors.isNull(row)) {
                continue;
            }
            int first = firstByVector.computeIfAbsent(row + 1, key -> key - 1);
            (first == row ? firsts : laterByFirst.computeIfAbsent(first, _ -> new IntArrayList())).add(row);
        }
    }

    int[] firsts() {
        return firsts.toIntArray();
    }

    /** The other rows of each group that has any, by its first. */
    RowLists later() {
        return RowLists.of(rowLimit, laterByFirst::get);
    }

    /** A key is a row plus one, since the map asks about zero to find its empty places. */
    private record ByVector(VectorColumn vectors) implements IntHash.Strategy {
        @Override
        public int hashCode(int key) {
            return Arrays.hashCode(vector(key));
        }

        @Override
        public boolean equals(int first, int second) {
            return first == second || (first != 0 && second != 0 && Arrays.equals(vector(first), vector(second)));
        }

        private float[] vector(int key) {
            float[] vector = new float[vectors.dimension()];
            vectors.read(key - 1, vector);
            return vector;
        }
    }
}
