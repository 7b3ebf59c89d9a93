package omnigraph.graph;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.query.QueryCompiler;
import omnigraph.graph.cache.Blocking;
import org.jspecify.annotations.Nullable;

/** Compiled queries, by all that they depend on. It never holds a result. */
final class QueryCache {
    private static final long BUDGET_CHARS = 4L << 20;
    /** What even the shortest query's plan weighs, in the same unit. */
    private static final int OVERHEAD_CHARS = 1024;

    private final Cache<Text, CompiledRequest> entries = Caffeine.newBuilder()
            .maximumWeight(BUDGET_CHARS)
            .executor(Runnable::run)
            .weigher((Text text, CompiledRequest _) -> OVERHEAD_CHARS + text.source.length())
            .build();

    CompiledRequest compile(Catalog catalog, QueryRequest request, Blocking blocking) {
        Text text = new Text(catalog, request.source(), request.name());
        CompiledRequest compiled = entries.getIfPresent(text);
        if (compiled != null) {
            return compiled;
        }
        blocking.check();
        return entries.get(text, _ -> new CompiledRequest(QueryCompiler.request(catalog, text.source, text.name)));
    }

    private record Text(
            Catalog catalog, String source, @Nullable String name) {}
}
