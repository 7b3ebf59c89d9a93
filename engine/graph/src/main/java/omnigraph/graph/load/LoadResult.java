package omnigraph.graph.load;

import java.util.SortedMap;
import omnigraph.graph.state.Commit;
import org.jspecify.annotations.Nullable;

/**
 * How many records of each type a load held, by type name.
 *
 * @param touchesEmbeddings whether any of those types has an {@code @embed} property, which a load never fills
 * @param commit null if there were no records
 */
public record LoadResult(
        SortedMap<String, Long> nodes,
        SortedMap<String, Long> edges,
        boolean touchesEmbeddings,
        @Nullable Commit commit) {}
