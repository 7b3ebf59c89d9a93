package omnigraph.storage.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import omnigraph.compiler.type.ValueType;

/** Strings and enums as UTF-8, end to end in one array. Text is compared and sent without ever being decoded. */
public final class TextColumn extends Column {
    private static final int TYPICAL_LENGTH = 12;

    private byte[] utf8;
    private int[] offsets;

    TextColumn(ValueType type, int capacity) {
        this(type, new byte[capacity * TYPICAL_LENGTH], new int[capacity + 1], 0);
    }

    /** Takes over both arrays. Value {@code i} lies from {@code offsets[i]} up to {@code offsets[i + 1]}. */
    public TextColumn(ValueType type, byte[] utf8, int[] offsets, int size) {
        super(type);
        this.utf8 = utf8;
        this.offsets = offsets;
        this.size = size;
    }

    /** The backing array, valid until the column next grows. */
    public byte[] utf8() {
        return utf8;
    }

    /** Where a value starts in {@link #utf8()}. For {@code size()}, where the last one ends. */
    public int start(int row) {
        return offsets[row];
    }

    public int end(int row) {
        return offsets[row + 1];
    }

    public void addUtf8(byte[] source, int from, int to) {
        int start = offsets[size];
        int end = Math.addExact(start, to - from);
        reserve(1, end);
        System.arraycopy(source, from, utf8, start, to - from);
        offsets[++size] = end;
    }

    @Override
    String value(int row) {
        return new String(utf8, start(row), end(row) - start(row), UTF_8);
    }

    @Override
    void addValue(Object value) {
        byte[] encoded = ((String) value).getBytes(UTF_8);
        addUtf8(encoded, 0, encoded.length);
    }

    @Override
    void addPlaceholder() {
        addUtf8(utf8, 0, 0);
    }

    @Override
    void copyValue(Column source, int row) {
        TextColumn text = (TextColumn) source;
        addUtf8(text.utf8, text.start(row), text.end(row));
    }

    @Override
    void copyValues(Column source, int[] rows, int from, int to, int base) {
        for (int i = from; i < to; i++) {
            copyValue(source, rows[i] - base);
        }
    }

    @Override
    void copyAll(Column source) {
        TextColumn text = (TextColumn) source;
        int from = text.start(0);
        int length = text.start(text.size) - from;
        int start = offsets[size];
        reserve(text.size, Math.addExact(start, length));
        System.arraycopy(text.utf8, from, utf8, start, length);
        for (int row = 1; row <= text.size; row++) {
            offsets[size + row] = text.offsets[row] - from + start;
        }
        size += text.size;
    }

    @Override
    long valueBytes() {
        return utf8.length + (long) Integer.BYTES * offsets.length;
    }

    private void reserve(int moreRows, int totalBytes) {
        if (totalBytes > utf8.length) {
            utf8 = Arrays.copyOf(utf8, grown(utf8.length, totalBytes));
        }
        if (size + moreRows >= offsets.length) {
            offsets = Arrays.copyOf(offsets, grown(offsets.length, size + moreRows + 1));
        }
    }
}
