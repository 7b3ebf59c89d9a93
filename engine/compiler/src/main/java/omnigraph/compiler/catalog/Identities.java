package omnigraph.compiler.catalog;

import java.util.List;
import java.util.Map;

/**
 * What a schema's text does not say and the graph must remember. The text and its identities give the same catalog in
 * every release.
 *
 * @param ids by path: {@code node:Person}, {@code node:Person.name}, {@code edge:Knows}, {@code edge:Knows.since}
 * @param keyOrders for each keyed type's id, the ids of its key columns in the order fixed when it was created
 * @param nextId the first id that the graph has never used
 */
public record Identities(Map<String, Integer> ids, Map<Integer, List<Integer>> keyOrders, int nextId) {

    public static String path(String kind, String type) {
        return kind + ":" + type;
    }

    public static String path(String kind, String type, String property) {
        return path(kind, type) + "." + property;
    }
}
