package omnigraph.graph;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import omnigraph.compiler.ir.Setting;
import omnigraph.compiler.syntax.QueryFile;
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

    /** Whether this is a {@code load csv}, which takes as long as its source does. Never blocks. */
    public boolean loadsCsv() {
        return QueryFile.loadsCsv(source);
    }

    /** For keeping, while the caller reuses its map, lists and arrays. */
    QueryRequest copy() {
        Map<String, @Nullable Object> copied = new HashMap<>();
        params.forEach((parameter, value) -> copied.put(
                parameter,
                switch (value) {
                    case byte[] bytes -> bytes.clone();
                    case float[] vector -> vector.clone();
                    case List<?> list -> new ArrayList<>(list);
                    case null, default -> value;
                }));
        return new QueryRequest(source, name, copied, settings);
    }
}
