package omnigraph.graph.exec;

import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.stream.IntStream;
import omnigraph.storage.column.Column;
import org.jspecify.annotations.Nullable;

/** Rows, by column. One that passes between operators has from 1 to {@link #MAX_ROWS}, and is valid until the next. */
final class Batch {
    static final int MAX_ROWS = 1024;
    /** 0, 1, 2 and so on. Never written. */
    static final int[] IN_ORDER = IntStream.range(0, MAX_ROWS).toArray();
    /** Never written. */
    static final int[] ZEROS = new int[MAX_ROWS];

    private static final int[][] NO_ENTITIES = {};
    private static final Column[] NO_SLOTS = {};

    private final Layout layout;
    private final int[][] entities;
    private final Column[] slots;
    private long @Nullable [] weights;
    private int size;

    Batch(Layout layout) {
        this.layout = layout;
        entities = layout.variableLimit == 0 ? NO_ENTITIES : new int[layout.variableLimit][];
        slots = layout.slotLimit == 0 ? NO_SLOTS : new Column[layout.slotLimit];
        for (int variable : layout.variables) {
            entities[variable] = IntArrays.EMPTY_ARRAY;
        }
    }

    int size() {
        return size;
    }

    /** To shorten the batch, or to size one whose owner fills in everything. */
    void resize(int rows) {
        size = rows;
    }

    int[] entities(int variable) {
        return entities[variable];
    }

    void setEntities(int variable, int[] rows) {
        entities[variable] = rows;
    }

    Column slot(int slot) {
        return slots[slot];
    }

    void setSlot(int slot, Column values) {
        slots[slot] = values;
    }

    /** How many matches each row stands for; null if that is always one. */
    long @Nullable [] weights() {
        return weights;
    }

    long weight(int row) {
        return weights == null ? 1 : weights[row];
    }

    /** Room for the weight of each row, which the caller must fill. */
    long[] reserveWeights() {
        weights = LongArrays.grow(weights == null ? LongArrays.EMPTY_ARRAY : weights, size, 0);
        return weights;
    }

    void clear() {
        size = 0;
        for (int slot : layout.slots) {
            if (slots[slot] != null) {
                slots[slot].clear();
            }
        }
    }

    /** Appends the source's rows {@code rows[from]} up to {@code rows[to]}, without their weights. */
    void append(Batch source, int[] rows, int from, int to) {
        int shift = size - from;
        for (int variable : layout.variables) {
            int[] in = source.entities[variable];
            int[] out = IntArrays.grow(entities[variable], shift + to);
            entities[variable] = out;
            for (int i = from; i < to; i++) {
                out[shift + i] = in[rows[i]];
            }
        }
        for (int slot : layout.slots) {
            if (slots[slot] == null) {
                slots[slot] = Column.of(source.slots[slot].type(), to - from);
            }
            slots[slot].gather(source.slots[slot], rows, from, to, 0);
        }
        size = shift + to;
    }

    /** Becomes the source's rows at the first {@code count} of {@code rows}, with their weights. */
    Batch take(Batch source, int[] rows, int count) {
        clear();
        append(source, rows, 0, count);
        long[] in = source.weights;
        if (in != null) {
            long[] out = reserveWeights();
            for (int i = 0; i < count; i++) {
                out[i] = in[rows[i]];
            }
        }
        return this;
    }

    /** About how much heap the copied columns hold. */
    long bytes() {
        long bytes = 0;
        for (int variable : layout.variables) {
            bytes += (long) Integer.BYTES * entities[variable].length;
        }
        for (int slot : layout.slots) {
            bytes += slots[slot] == null ? 0 : slots[slot].bytes();
        }
        return bytes;
    }
}
