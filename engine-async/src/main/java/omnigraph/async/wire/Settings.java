package omnigraph.async.wire;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/** The limits that one request lowers. */
public record Settings(Map<Limit, Long> lowered) {
    public static final Settings NONE = new Settings(Map.of());

    private static final List<Limit> LOWERABLE =
            List.of(Limit.QUERY_MEMORY_BYTES, Limit.WRITE_MAX_BYTES, Limit.LOAD_SOURCE_MAX_BYTES);

    /** OmniGraph's clients send these. They tune machinery that this engine does not have. */
    private static final List<String> IGNORED = List.of(
            "traversal_work_limit",
            "ann_nprobes",
            "engine",
            "merge_lineage",
            "change_lineage",
            "history_release_bytes");

    /** A number may come as text, as it does from a command line. */
    public static Settings of(Map<String, ? extends @Nullable Object> values) {
        if (values.isEmpty()) {
            return NONE;
        }
        Map<Limit, Long> lowered = new EnumMap<>(Limit.class);
        values.forEach((name, value) -> {
            if (value != null && !IGNORED.contains(name)) {
                lowered.put(limitNamed(name), positive(name, value));
            }
        });
        return new Settings(lowered);
    }

    /** The process's limits with these applied. A request cannot raise one. */
    public Limits within(Limits ceilings) {
        Limits limits = ceilings;
        for (var setting : lowered.entrySet()) {
            Limit limit = setting.getKey();
            if (setting.getValue() > ceilings.get(limit)) {
                throw GraphException.invalidInput("the setting %s can be at most %d, which %s sets"
                        .formatted(limit.setting(), ceilings.get(limit), limit.variable()));
            }
            limits = limits.with(limit, setting.getValue());
        }
        return limits;
    }

    private static Limit limitNamed(String name) {
        return LOWERABLE.stream()
                .filter(limit -> limit.setting().equals(name))
                .findFirst()
                .orElseThrow(() -> GraphException.invalidInput("unknown setting '" + name + "'; a request can set "
                        + String.join(
                                ", ", LOWERABLE.stream().map(Limit::setting).toList())));
    }

    private static long positive(String name, Object value) {
        long number;
        try {
            number = Long.parseLong(value.toString());
        } catch (NumberFormatException e) {
            number = 0;
        }
        if (number <= 0) {
            throw GraphException.invalidInput("the setting " + name + " must be a positive whole number");
        }
        return number;
    }
}
