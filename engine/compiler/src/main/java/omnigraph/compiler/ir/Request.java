package omnigraph.compiler.ir;

import java.util.Map;
import java.util.Set;

/**
 * What one file asks for.
 *
 * @param settings the last value that the file gives each setting, as {@link Setting#check} returns it
 * @param resets the settings that the file leaves at their defaults, whatever the rest of the request says
 */
public record Request(Map<Setting, Object> settings, Set<Setting> resets, Statement statement) {}
