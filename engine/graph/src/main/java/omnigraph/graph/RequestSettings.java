package omnigraph.graph;

import java.util.List;
import java.util.Map;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.ir.Request;
import omnigraph.compiler.ir.Setting;
import omnigraph.compiler.type.Scalar;
import omnigraph.graph.result.ResultColumn;
import omnigraph.graph.result.Rows;
import org.jspecify.annotations.Nullable;

/** The settings of one request: its file's, else those sent beside the file, else the defaults. */
record RequestSettings(Request file, Map<Setting, Object> sent) {
    private static final List<ResultColumn.Value> SHOW_COLUMNS = List.of(
            new ResultColumn.Value("name", Scalar.STRING),
            new ResultColumn.Value("value", Scalar.STRING),
            new ResultColumn.Value("default", Scalar.STRING),
            new ResultColumn.Value("source", Scalar.STRING),
            new ResultColumn.Value("scope", Scalar.STRING));

    /** A limit, which a request may lower from its default but never raise. */
    long limit(Setting setting, long ceiling) {
        if (!(chosen(setting) instanceof Long value)) {
            return ceiling;
        }
        if (value > ceiling) {
            throw GraphException.invalidInput("the setting %s can be at most %d".formatted(setting, ceiling));
        }
        return value;
    }

    boolean wantsExactSearch() {
        return Setting.EXACT.equals(chosen(Setting.VECTOR_SEARCH));
    }

    /** {@code defaults} has the limits that change anything. */
    Rows show(List<Setting> settings, Map<Setting, Long> defaults) {
        defaults.forEach(this::limit);
        return Rows.of(
                "show",
                SHOW_COLUMNS,
                settings.stream()
                        .map(setting -> describe(
                                setting, setting == Setting.VECTOR_SEARCH ? Setting.AUTO : defaults.get(setting)))
                        .toList());
    }

    private @Nullable Object[] describe(Setting setting, @Nullable Object byDefault) {
        Object chosen = chosen(setting);
        String source = chosen == null ? "default" : file.settings().containsKey(setting) ? "file" : "request";
        return new @Nullable Object[] {
            setting.toString(),
            text(chosen == null ? byDefault : chosen),
            text(byDefault),
            source,
            byDefault == null ? "ignored" : "request"
        };
    }

    private @Nullable Object chosen(Setting setting) {
        Object inFile = file.settings().get(setting);
        return inFile != null || file.resets().contains(setting) ? inFile : sent.get(setting);
    }

    private static @Nullable String text(@Nullable Object value) {
        return value == null ? null : value.toString();
    }
}
