package omnigraph.graph.write;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A hash of values as callers give them. The order of a map's keys, its null values, and the spelling of a number do not
 * count. Receipts store these hashes, so what a value adds must never change.
 */
public final class Digest {
    private static final int KEPT_BYTES = 16;

    private final Hasher hasher = Hashing.sha256().newHasher();

    public Digest add(@Nullable Object value) {
        switch (value) {
            case null -> hasher.putChar('0');
            case String text -> text('s', text);
            case Number number -> text('n', canonical(number));
            case byte[] bytes -> hasher.putChar('b').putInt(bytes.length).putBytes(bytes);
            case List<?> list -> {
                hasher.putChar('l').putInt(list.size());
                list.forEach(this::add);
            }
            case float[] vector -> {
                hasher.putChar('l').putInt(vector.length);
                for (float element : vector) {
                    add(element);
                }
            }
            case Map<?, ?> map -> members(map);
            default -> text('o', value.toString());
        }
        return this;
    }

    public String finish() {
        return HexFormat.of().formatHex(hasher.hash().asBytes(), 0, KEPT_BYTES);
    }

    private void members(Map<?, ?> map) {
        Map<String, Object> sorted = new TreeMap<>();
        map.forEach((name, value) -> {
            if (value != null) {
                sorted.put(String.valueOf(name), value);
            }
        });
        hasher.putChar('m').putInt(sorted.size());
        sorted.forEach((name, value) -> add(name).add(value));
    }

    private void text(char tag, String text) {
        hasher.putChar(tag).putInt(text.length()).putUnencodedChars(text);
    }

    private static String canonical(Number number) {
        boolean isFinite =
                !(number instanceof Double || number instanceof Float) || Double.isFinite(number.doubleValue());
        return isFinite ? new BigDecimal(number.toString()).stripTrailingZeros().toString() : number.toString();
    }
}
