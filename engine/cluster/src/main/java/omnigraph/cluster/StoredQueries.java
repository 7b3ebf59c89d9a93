package omnigraph.cluster;

import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.error.GraphException;

/** The queries of one graph, by name. One that is damaged or does not compile is {@code broken}, with the reason. */
public record StoredQueries(SortedMap<String, StoredQuery> usable, SortedMap<String, String> broken) {
    public static final StoredQueries NONE =
            new StoredQueries(Collections.emptySortedMap(), Collections.emptySortedMap());

    static StoredQueries of(Release release, Catalog catalog, ClusterStore store) {
        var compiler = new StoredQuery.Compiler(catalog, store::source);
        var queries = new StoredQueries(new TreeMap<>(), new TreeMap<>());
        release.queries().forEach((name, digest) -> {
            try {
                queries.usable.put(name, compiler.compile(name, digest));
            } catch (GraphException e) {
                if (ClusterStore.isOutOfReach(e)) {
                    throw e;
                }
                queries.broken.put(name, e.getMessage());
            }
        });
        return queries;
    }

    public List<Finding> findings(String graphId) {
        return broken.entrySet().stream()
                .map(query -> {
                    String address = Deployment.QUERY + graphId + "." + query.getKey();
                    return Finding.error(Checker.BAD_QUERY, address, address + ": " + query.getValue());
                })
                .toList();
    }
}
