package omnigraph.graph.maintain;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.state.Head;
import omnigraph.graph.table.IndexBuilds;
import omnigraph.graph.table.StoredIndex;
import omnigraph.graph.table.Table;
import omnigraph.graph.upkeep.SearchIndexes;

/**
 * What building a head's search indexes came to.
 *
 * @param built how many were missing, damaged or to be rebuilt
 */
public record IndexBuild(List<IndexInfo> indexes, int built) {

    /** Covers the properties with an {@code @index}, and those that a search has left one for. */
    public static IndexBuild run(Head head, Set<IndexInfo.Kind> rebuilt) {
        List<IndexInfo> infos = new ArrayList<>();
        int built = 0;
        for (EntityType type : head.catalog().types()) {
            Table table = head.table(type, Blocking.ALLOWED);
            for (Property column : table.type().columns()) {
                IndexInfo before = IndexInfo.of(table, column);
                if (before.storedFiles() > 0 || SearchIndexes.isDeclared(table.type(), column)) {
                    built += build(table, column, rebuilt.contains(before.kind()));
                    infos.add(IndexInfo.of(table, column));
                }
            }
        }
        return new IndexBuild(infos, built);
    }

    private static int build(Table table, Property column, boolean anew) {
        List<Future<? extends StoredIndex.Outcome<?>>> builds = new ArrayList<>();
        SearchIndexes.possible(table)
                .filter(index -> index.column().equals(column))
                .forEach(index -> {
                    if (anew) {
                        index.discard();
                    }
                    builds.add(index.start(true));
                });
        return (int) builds.stream()
                .filter(build -> IndexBuilds.await(build, () -> {}).built())
                .count();
    }
}
