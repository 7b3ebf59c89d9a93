package omnigraph.compiler.catalog;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code @name(argument, option=value)}: a description, an embedding source, or inert metadata. */
public record Annotation(String name, @Nullable String argument, Map<String, String> options) {}
