package omnigraph.dataplane;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.Map;
import omnigraph.graph.blob.BlobSelector;
import org.jspecify.annotations.Nullable;

/**
 * What a signed URL stands for: one cell at one commit, read as one actor, until a time.
 *
 * @param branch the one whose head the commit was, if it was named so. Its rules then apply
 * @param actor null in open mode
 * @param expires in seconds since the epoch
 */
record BlobGrant(
        String graph,
        BlobSelector cell,
        String commitId,
        @Nullable String branch,
        @Nullable String actor,
        long expires) {
    /** All but the graph, which is in the path. */
    Map<String, String> parameters() {
        Map<String, String> parameters = new LinkedHashMap<>();
        parameters.put("entity", cell.kind());
        parameters.put("type", cell.type());
        parameters.put("id", cell.id());
        parameters.put("property", cell.property());
        parameters.put("snapshot", commitId);
        parameters.compute("branch", (_, _) -> branch);
        parameters.compute("actor", (_, _) -> actor);
        parameters.put("expires", Long.toString(expires));
        return parameters;
    }

    /** Only for what {@link #parameters} gave. */
    static BlobGrant of(String graph, Map<String, String> parameters) {
        return new BlobGrant(
                graph,
                BlobRoutes.selector(parameters),
                requireNonNull(parameters.get("snapshot")),
                parameters.get("branch"),
                parameters.get("actor"),
                Long.parseLong(requireNonNull(parameters.get("expires"))));
    }
}
