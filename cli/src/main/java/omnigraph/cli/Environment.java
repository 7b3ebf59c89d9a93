package omnigraph.cli;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The variables that one run of the command line sees. */
public final class Environment {
    static final ScopedValue<Map<String, String>> VARIABLES = ScopedValue.newInstance();

    private Environment() {}

    public static Map<String, String> all() {
        return VARIABLES.orElse(System.getenv());
    }

    /** Null if it is unset or empty. */
    public static @Nullable String get(String name) {
        String value = all().get(name);
        return value == null || value.isEmpty() ? null : value;
    }
}
