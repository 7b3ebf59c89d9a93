package omnigraph.admission;

import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import omnigraph.compiler.error.GraphException;

/** A value for every {@link Limit}. Immutable. */
public final class Limits {
    private final EnumMap<Limit, Long> chosen;

    private Limits(EnumMap<Limit, Long> chosen) {
        this.chosen = chosen;
    }

    public static Limits defaults() {
        return new Limits(new EnumMap<>(Limit.class));
    }

    public static Limits fromEnvironment(Map<String, String> environment) {
        Limits limits = defaults();
        for (Limit limit : Limit.values()) {
            String text = environment.getOrDefault(limit.variable(), "").strip();
            if (!text.isEmpty()) {
                try {
                    limits = limits.with(limit, Long.parseLong(text));
                } catch (NumberFormatException e) {
                    throw outOfRange(limit, text);
                }
            }
        }
        return limits;
    }

    public Limits with(Limit limit, long value) {
        if (value < limit.least() || value > limit.most()) {
            throw outOfRange(limit, Long.toString(value));
        }
        EnumMap<Limit, Long> changed = chosen.clone();
        changed.put(limit, value);
        return new Limits(changed);
    }

    public long get(Limit limit) {
        Long value = chosen.get(limit);
        return value == null ? limit.byDefault : value;
    }

    public Duration duration(Limit seconds) {
        return Duration.ofSeconds(get(seconds));
    }

    /** How much of a limit one actor may hold. */
    public long actorShare(Limit limit) {
        long whole = get(limit);
        return Math.min(whole, Math.max(1, whole * get(Limit.ACTOR_SHARE_PERCENT) / 100));
    }

    public void check(Limit limit, long actual) {
        if (actual > get(limit)) {
            throw GraphException.limitExceeded(limit.setting(), get(limit), actual);
        }
    }

    private static GraphException outOfRange(Limit limit, String text) {
        return GraphException.invalidInput("%s must be a whole number from %d to %d, with no unit, but is '%s'"
                .formatted(limit.variable(), limit.least(), limit.most(), text));
    }
}
