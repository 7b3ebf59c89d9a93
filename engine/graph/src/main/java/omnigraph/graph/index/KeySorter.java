package omnigraph.graph.index;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.stream.IntStream;
import omnigraph.storage.column.TextColumn;

/** A stable radix sort of rows by the bytes of their keys. It reads each key once for every seven bytes that matter. */
public final class KeySorter {
    private static final int DIGIT_BYTES = 7;
    private static final int FEW_ROWS = 32;

    private final TextColumn keys;
    private final int[] rows;
    private final int[] spareRows;

    /** For each row, the next bytes of its key, above one that says how many those are, or that there are more. */
    private final long[] digits;

    private final long[] spareDigits;

    /** Runs of rows whose keys start alike: from, to, and how many bytes they are known to share. */
    private final IntArrayList unsorted = new IntArrayList();

    private KeySorter(TextColumn keys, int[] rows) {
        this.keys = keys;
        this.rows = rows;
        spareRows = new int[rows.length];
        digits = new long[rows.length];
        spareDigits = new long[rows.length];
    }

    /** The rows that are not null, by key and then by number. */
    public static int[] sort(TextColumn keys) {
        IntStream all = IntStream.range(0, keys.size());
        int[] rows = (keys.mayHaveNulls() ? all.filter(row -> !keys.isNull(row)) : all).toArray();
        // Generated ids are in order already, and so are those of an export.
        for (int i = 1; i < rows.length; i++) {
            if (compare(keys, rows[i - 1], rows[i]) > 0) {
                new KeySorter(keys, rows).sortAll();
                break;
            }
        }
        return rows;
    }

    private void sortAll() {
        sortRun(0, rows.length, 0);
        while (!unsorted.isEmpty()) {
            sortRun(unsorted.popInt(), unsorted.popInt(), unsorted.popInt());
        }
    }

    private void sortRun(int from, int to, int known) {
        int depth = sharedBytes(from, to, known);
        long varying = 0;
        for (int i = from; i < to; i++) {
            digits[i] = digit(rows[i], depth);
            varying |= digits[i] ^ digits[from];
        }
        for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
            if ((varying >>> shift & 0xFF) != 0) {
                distribute(from, to, shift);
            }
        }
        for (int start = from, end; start < to; start = end) {
            end = start + 1;
            while (end < to && digits[end] == digits[start]) {
                end++;
            }
            if ((digits[start] & 0xFF) > DIGIT_BYTES) {
                sortFurther(start, end, depth + DIGIT_BYTES);
            }
        }
    }

    /** Paths and URLs start alike, and one comparison passes over what would take many rounds. */
    private int sharedBytes(int from, int to, int known) {
        byte[] bytes = keys.utf8();
        int first = keys.start(rows[from]) + known;
        int more = keys.end(rows[from]) - first;
        for (int i = from + 1; i < to && more > 0; i++) {
            int row = rows[i];
            int differs = Arrays.mismatch(bytes, first, first + more, bytes, keys.start(row) + known, keys.end(row));
            more = differs < 0 ? more : differs;
        }
        return known + more;
    }

    private void sortFurther(int from, int to, int depth) {
        if (to - from > FEW_ROWS) {
            unsorted.push(depth);
            unsorted.push(to);
            unsorted.push(from);
            return;
        }
        for (int next = from + 1; next < to; next++) {
            int row = rows[next];
            int at = next;
            for (; at > from && compare(keys, rows[at - 1], row) > 0; at--) {
                rows[at] = rows[at - 1];
            }
            rows[at] = row;
        }
    }

    private long digit(int row, int depth) {
        byte[] bytes = keys.utf8();
        int start = keys.start(row) + depth;
        int left = keys.end(row) - start;
        long digit = Math.min(left, DIGIT_BYTES + 1);
        if (start + Long.BYTES <= bytes.length) {
            return digit
                    | ((long) KeyBuffer.WORDS.get(bytes, start) & ~(-1L >>> (Byte.SIZE * Math.min(left, DIGIT_BYTES))));
        }
        for (int i = 0; i < Math.min(left, DIGIT_BYTES); i++) {
            digit |= (bytes[start + i] & 0xFFL) << (Byte.SIZE * (DIGIT_BYTES - i));
        }
        return digit;
    }

    private void distribute(int from, int to, int shift) {
        int[] next = new int[1 << Byte.SIZE];
        for (int i = from; i < to; i++) {
            next[(int) (digits[i] >>> shift) & 0xFF]++;
        }
        for (int value = 0, start = from; value < next.length; value++) {
            int count = next[value];
            next[value] = start;
            start += count;
        }
        for (int i = from; i < to; i++) {
            int at = next[(int) (digits[i] >>> shift) & 0xFF]++;
            spareDigits[at] = digits[i];
            spareRows[at] = rows[i];
        }
        System.arraycopy(spareDigits, from, digits, from, to - from);
        System.arraycopy(spareRows, from, rows, from, to - from);
    }

    private static int compare(TextColumn keys, int first, int second) {
        byte[] bytes = keys.utf8();
        return Arrays.compareUnsigned(
                bytes, keys.start(first), keys.end(first), bytes, keys.start(second), keys.end(second));
    }
}
