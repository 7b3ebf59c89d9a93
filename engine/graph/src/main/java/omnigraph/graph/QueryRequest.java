package omnigraph.graph;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The text of a {@code .gq} file, and what to run of it.
 *
 * @param name needed only if the source holds several queries
 * @param params by name, without the {@code $}, as JSON would give them
 */
public record QueryRequest(String source, @Nullable String name, Map<String, ?> params) {

    public static QueryRequest of(String source) {
        return of(source, Map.of());
    }

    public static QueryRequest of(String source, Map<String, ?> params) {
        return new QueryRequest(source, null, params);
    }
}
