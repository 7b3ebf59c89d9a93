package omnigraph.graph;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.ir.Query;
import omnigraph.compiler.query.QueryCompiler;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.exec.PreparedRead;
import omnigraph.graph.state.Head;
import omnigraph.graph.write.PreparedMutation;
import org.jspecify.annotations.Nullable;

/** Compiled queries and their plans, by all that they depend on. It never holds a result. */
final class QueryCache {
    private static final long BUDGET_CHARS = 4L << 20;
    /** What even the shortest query's plan weighs, in the same unit. */
    private static final int OVERHEAD_CHARS = 1024;

    private final Cache<Text, Entry> entries = Caffeine.newBuilder()
            .maximumWeight(BUDGET_CHARS)
            .weigher((Text text, Entry _) -> OVERHEAD_CHARS + text.source.length())
            .build();

    PreparedRead read(Head head, QueryRequest request, Blocking blocking) {
        Entry entry = entry(head.catalog(), request, blocking);
        if (!(entry.query instanceof Query.Read read)) {
            throw GraphException.invalidInput(
                    "'%s' is a mutation; run it with mutate, not query".formatted(entry.query.name()));
        }
        PreparedRead plan = entry.read;
        if (plan == null || plan.isStale(head, blocking)) {
            blocking.check();
            plan = PreparedRead.of(read, head);
            entry.read = plan;
        }
        return plan;
    }

    PreparedMutation mutation(Catalog catalog, QueryRequest request, Blocking blocking) {
        Entry entry = entry(catalog, request, blocking);
        if (entry.mutation == null) {
            throw GraphException.invalidInput(
                    "'%s' only reads; run it with query, not mutate".formatted(entry.query.name()));
        }
        return entry.mutation;
    }

    private Entry entry(Catalog catalog, QueryRequest request, Blocking blocking) {
        Text text = new Text(catalog, request.source(), request.name());
        Entry entry = entries.getIfPresent(text);
        if (entry != null) {
            return entry;
        }
        blocking.check();
        return entries.get(text, _ -> new Entry(QueryCompiler.compile(catalog, text.source, text.name)));
    }

    private record Text(
            Catalog catalog, String source, @Nullable String name) {}

    private static final class Entry {
        final Query query;
        final @Nullable PreparedMutation mutation;
        volatile @Nullable PreparedRead read;

        Entry(Query query) {
            this.query = query;
            this.mutation = query instanceof Query.Mutation writes ? new PreparedMutation(writes) : null;
        }
    }
}
