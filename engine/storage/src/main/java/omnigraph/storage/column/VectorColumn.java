package omnigraph.storage.column;

import java.nio.FloatBuffer;
import java.util.Arrays;
import omnigraph.compiler.type.ValueType;

/**
 * Vectors, one after another. They lie in pages, so that a large column grows without being copied and holds no more
 * than it uses. A null takes no room there.
 */
public final class VectorColumn extends Column {
    private static final int PAGE_FLOATS = 1 << 16;
    private static final float[] NO_FLOATS = {};

    private final int dimension;

    /** A full page holds two to this power of vectors. */
    private final int pageBits;

    private float[][] pages = {NO_FLOATS};
    private long allocatedFloats;

    /** For each row, how many vectors are stored before its own. */
    private int[] slots;

    private int stored;

    VectorColumn(ValueType.VectorOf type, int capacity) {
        super(type);
        this.dimension = type.dimension();
        this.pageBits = Integer.numberOfTrailingZeros(Integer.highestOneBit(Math.max(1, PAGE_FLOATS / dimension)));
        this.slots = new int[capacity];
    }

    public int dimension() {
        return dimension;
    }

    /** Copies out the vector of a row that is not null. */
    public void read(int row, float[] out) {
        int slot = slot(row);
        System.arraycopy(page(slot), start(slot), out, 0, dimension);
    }

    /** The same, to this index of a buffer. */
    public void read(int row, FloatBuffer out, int index) {
        int slot = slot(row);
        out.put(index, page(slot), start(slot), dimension);
    }

    /** Appends the vector that starts at this index of a buffer. */
    public void add(FloatBuffer in, int index) {
        int slot = newSlot();
        in.get(index, page(slot), start(slot), dimension);
    }

    @Override
    public void clear() {
        super.clear();
        stored = 0;
    }

    @Override
    Object value(int row) {
        float[] vector = new float[dimension];
        read(row, vector);
        return vector;
    }

    @Override
    void addValue(Object value) {
        append((float[]) value, 0);
    }

    @Override
    void addPlaceholder() {
        if (size == slots.length) {
            slots = Arrays.copyOf(slots, grown(slots.length, size + 1));
        }
        slots[size++] = stored;
    }

    @Override
    void copyValue(Column source, int row) {
        if (source.isNull(row)) {
            addPlaceholder();
        } else {
            VectorColumn vectors = (VectorColumn) source;
            int slot = vectors.slot(row);
            append(vectors.page(slot), vectors.start(slot));
        }
    }

    @Override
    long valueBytes() {
        return Float.BYTES * allocatedFloats + (long) Integer.BYTES * slots.length;
    }

    private void append(float[] in, int from) {
        int slot = newSlot();
        System.arraycopy(in, from, page(slot), start(slot), dimension);
    }

    /** Adds a row, and room for its vector. Only the first page starts small. */
    private int newSlot() {
        addPlaceholder();
        int page = stored >>> pageBits;
        if (page == pages.length) {
            pages = Arrays.copyOf(pages, 2 * page);
            Arrays.fill(pages, page, pages.length, NO_FLOATS);
        }
        int floats = pages[page].length;
        if (start(stored) == floats) {
            int wanted = page == 0 ? Math.max(dimension, 2 * floats) : dimension << pageBits;
            pages[page] = Arrays.copyOf(pages[page], wanted);
            allocatedFloats += wanted - floats;
        }
        return stored++;
    }

    /** Without nulls there is nothing to look up, which saves a search one cache miss in two. */
    private int slot(int row) {
        return stored == size ? row : slots[row];
    }

    private float[] page(int slot) {
        return pages[slot >>> pageBits];
    }

    private int start(int slot) {
        return (slot & ((1 << pageBits) - 1)) * dimension;
    }
}
