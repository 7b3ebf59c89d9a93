package omnigraph.async.wire;

import java.util.EnumMap;
import java.util.Map;
import omnigraph.compiler.ir.Setting;
import org.jspecify.annotations.Nullable;

/** Reads the settings that a request sends beside its source. */
public final class Settings {
    private Settings() {}

    /** A number may come as text, as it does from a command line. */
    public static Map<Setting, Object> of(Map<String, ? extends @Nullable Object> values) {
        if (values.isEmpty()) {
            return Map.of();
        }
        Map<Setting, Object> settings = new EnumMap<>(Setting.class);
        values.forEach((name, value) -> {
            Setting setting = Setting.named(name);
            if (value != null) {
                settings.put(setting, setting.check(value));
            }
        });
        return settings;
    }
}
