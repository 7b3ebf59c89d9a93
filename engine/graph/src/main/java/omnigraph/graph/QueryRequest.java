package omnigraph.graph;

import java.util.Map;
import omnigraph.compiler.ir.Setting;
import org.jspecify.annotations.Nullable;

/**
 * The text of a {@code .gq} file, and what to run of it.
 *
 * @param name needed only if the source holds several queries
 * @param params by name, without the {@code $}, as JSON would give them
 * @param settings as {@link Setting#check} returns them. The source's own take precedence
 */
public record QueryRequest(String source, @Nullable String name, Map<String, ?> params, Map<Setting, Object> settings) {

    public QueryRequest(String source, @Nullable String name, Map<String, ?> params) {
        this(source, name, params, Map.of());
    }

    public static QueryRequest of(String source) {
        return of(source, Map.of());
    }

    public static QueryRequest of(String source, Map<String, ?> params) {
        return new QueryRequest(source, null, params);
    }
}
