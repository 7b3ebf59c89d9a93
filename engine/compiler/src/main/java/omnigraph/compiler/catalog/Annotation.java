package omnigraph.compiler.catalog;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code @name(argument, option=value)}: a description, an embedding source, or inert metadata. */
public record Annotation(String name, @Nullable String argument, Map<String, String> options) {
    public static final String DESCRIPTION = "description";
    public static final String INSTRUCTION = "instruction";
    public static final String EMBED = "embed";
    public static final String RENAME_FROM = "rename_from";

    /** The argument of the annotation called {@code name}, if there is one. */
    public static @Nullable String argumentOf(List<Annotation> annotations, String name) {
        for (Annotation annotation : annotations) {
            if (annotation.name.equals(name)) {
                return annotation.argument;
            }
        }
        return null;
    }
}
