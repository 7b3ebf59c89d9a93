package omnigraph.async.wire;

import java.util.Collection;
import java.util.Map;
import omnigraph.compiler.ir.Setting;
import org.jspecify.annotations.Nullable;

/** A query to run: its source, which query of that source, and its arguments as {@link Json} parses them. */
public record Statement(
        String source, @Nullable String name, Map<String, @Nullable Object> params, Map<Setting, Object> settings) {
    /** Roughly what a boxed value and the reference to it take. */
    private static final int VALUE_BYTES = 24;

    static Statement of(Fields body) {
        return new Statement(
                body.requiredText("query"),
                body.text("name"),
                body.object("params"),
                Settings.of(body.object("settings")));
    }

    /** An estimate of the memory that this holds while it waits. */
    public long bytes() {
        return source.length() + bytes(params);
    }

    private static long bytes(@Nullable Object value) {
        long contents = 0;
        if (value instanceof String text) {
            contents = text.length();
        } else if (value instanceof Map<?, ?> map) {
            contents = bytes(map.keySet()) + bytes(map.values());
        } else if (value instanceof Collection<?> items) {
            for (Object item : items) {
                contents += bytes(item);
            }
        }
        return VALUE_BYTES + contents;
    }
}
