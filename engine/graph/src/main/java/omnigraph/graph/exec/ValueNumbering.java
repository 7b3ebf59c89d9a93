package omnigraph.graph.exec;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import omnigraph.graph.index.Key;
import omnigraph.graph.index.KeyDictionary;
import omnigraph.storage.column.DoubleColumn;
import omnigraph.storage.column.LongColumn;
import omnigraph.storage.column.ObjectColumn;
import omnigraph.storage.column.TextColumn;
import omnigraph.storage.column.VectorColumn;
import org.jspecify.annotations.Nullable;

/** Numbers the distinct values of one type from 0, in the order in which they arrive. Null is a value like any other. */
final class ValueNumbering {
    private static final int BYTES_PER_ENTRY = 64;

    private final LongNumbering numbers = new LongNumbering();
    private @Nullable KeyDictionary texts;
    private @Nullable Map<Object, Integer> objects;
    private long objectBytes;

    int size() {
        return numbers.size();
    }

    /** New values get a number if {@code add}, and are otherwise {@link LongNumbering#ABSENT}. */
    void number(View values, int count, boolean add, int[] out) {
        switch (values.column()) {
            case LongColumn _ -> numberLongs(values, count, add, out);
            case DoubleColumn _ -> numberDoubles(values, count, add, out);
            case TextColumn _ -> numberTexts(values, count, add, out);
            case VectorColumn _, ObjectColumn _ -> numberObjects(values, count, add, out);
        }
    }

    long bytes() {
        return numbers.bytes() + (texts == null ? 0 : texts.bytes()) + objectBytes;
    }

    private void numberLongs(View values, int count, boolean add, int[] out) {
        long[] longs = values.longs();
        for (int i = 0; i < count; i++) {
            out[i] = values.isNull(i) ? numbers.numberOfNull(add) : numbers.number(longs[values.at(i)], add);
        }
    }

    private void numberDoubles(View values, int count, boolean add, int[] out) {
        double[] doubles = values.doubles();
        for (int i = 0; i < count; i++) {
            // Adding zero turns -0.0 into 0.0.
            long bits = Double.doubleToRawLongBits(doubles[values.at(i)] + 0.0);
            out[i] = values.isNull(i) ? numbers.numberOfNull(add) : numbers.number(bits, add);
        }
    }

    private void numberTexts(View values, int count, boolean add, int[] out) {
        if (texts == null) {
            texts = new KeyDictionary(0);
        }
        TextColumn column = values.text();
        @Nullable Key[] keys = new Key[Math.min(count, KeyDictionary.PREFETCH_KEYS)];
        for (int first = 0; first < count; first += keys.length) {
            int size = Math.min(keys.length, count - first);
            for (int i = 0; i < size; i++) {
                keys[i] = values.isNull(first + i) ? null : Key.of(column, values.at(first + i));
            }
            texts.prefetch(keys, size);
            for (int i = 0; i < size; i++) {
                Key key = keys[i];
                out[first + i] = key == null ? KeyDictionary.ABSENT : add ? texts.add(key) : texts.find(key);
            }
        }
        for (int i = 0; i < count; i++) {
            out[i] = values.isNull(i) ? numbers.numberOfNull(add) : numbers.number(out[i], add);
        }
    }

    private void numberObjects(View values, int count, boolean add, int[] out) {
        if (objects == null) {
            objects = new HashMap<>();
        }
        for (int i = 0; i < count; i++) {
            Object value = values.get(i);
            if (value == null) {
                out[i] = numbers.numberOfNull(add);
                continue;
            }
            Object key = comparable(value);
            if (add && objects.putIfAbsent(key, objects.size()) == null) {
                objectBytes += BYTES_PER_ENTRY + ObjectColumn.bytesOf(key);
            }
            out[i] = numbers.number(objects.getOrDefault(key, LongNumbering.ABSENT), add);
        }
    }

    /** A list in a form whose {@code equals} is that of the language. */
    private static Object comparable(Object value) {
        if (value instanceof List<?> list && !list.isEmpty() && list.getFirst() instanceof Double) {
            return list.stream().map(element -> (Double) element + 0.0).toList();
        }
        return value;
    }
}
