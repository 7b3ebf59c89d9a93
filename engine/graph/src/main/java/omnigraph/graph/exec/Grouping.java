package omnigraph.graph.exec;

import java.util.Arrays;
import omnigraph.planner.Costs;

/**
 * Numbers the distinct combinations of some keys from 0, in the order in which they arrive. Each key's values are
 * numbered alone, and then paired with the number of the keys before it, so no loop handles more than one type.
 */
final class Grouping {
    private final Execution execution;
    private final ValueNumbering[] keys;
    private final LongNumbering[] pairs;
    private final Selection groups = new Selection();
    private final Selection numbers = new Selection();

    Grouping(Execution execution, int keyCount) {
        this.execution = execution;
        keys = new ValueNumbering[keyCount];
        pairs = new LongNumbering[Math.max(0, keyCount - 1)];
        Arrays.setAll(keys, _ -> new ValueNumbering());
        Arrays.setAll(pairs, _ -> new LongNumbering());
    }

    /** Numbers the pair that each first makes with its second. */
    static void pair(LongNumbering pairs, int[] firsts, int[] seconds, int count, boolean add, int[] out) {
        for (int i = 0; i < count; i++) {
            // If either is absent the pair is negative, and so absent too.
            out[i] = pairs.number((long) firsts[i] << Integer.SIZE | seconds[i], add);
        }
    }

    /** Without keys there is one group. */
    int size() {
        return keys.length == 0 ? 1 : keys.length == 1 ? keys[0].size() : pairs[pairs.length - 1].size();
    }

    /** The group of each row. A new one gets a number if {@code add}, and is otherwise {@link LongNumbering#ABSENT}. */
    int[] number(View[] values, int count, boolean add) {
        if (keys.length == 0) {
            return Batch.ZEROS;
        }
        execution.work((long) Costs.HASH * keys.length * count);
        int[] out = groups.reserve(count);
        keys[0].number(values[0], count, add, out);
        for (int key = 1; key < keys.length; key++) {
            int[] next = numbers.reserve(count);
            keys[key].number(values[key], count, add, next);
            pair(pairs[key - 1], out, next, count, add, out);
        }
        return out;
    }

    long bytes() {
        long bytes = 0;
        for (int key = 0; key < keys.length; key++) {
            bytes += keys[key].bytes() + (key == 0 ? 0 : pairs[key - 1].bytes());
        }
        return bytes;
    }
}
