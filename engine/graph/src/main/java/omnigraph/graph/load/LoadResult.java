package omnigraph.graph.load;

import java.util.SortedMap;
import omnigraph.graph.state.Commit;
import org.jspecify.annotations.Nullable;

/**
 * How many records of each type a load held, by type name.
 *
 * @param skippedEmbeddings whether any of those types has an {@code @embed} property, and no provider was there to fill it
 * @param commit null if there were no records
 */
public record LoadResult(
        SortedMap<String, Long> nodes,
        SortedMap<String, Long> edges,
        boolean skippedEmbeddings,
        @Nullable Commit commit) {}
