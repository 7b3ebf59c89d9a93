package omnigraph.cluster;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an apply would do.
 *
 * @param approvalsRequired the addresses whose change loses data, and was not allowed to
 */
public record Plan(boolean ok, List<Change> changes, List<String> approvalsRequired, List<Finding> diagnostics) {
    /** The disposition is {@code ready} or {@code blocked}. A schema's update has the steps of its migration. */
    public record Change(
            String resource,
            String operation,
            @Nullable String beforeDigest,
            @Nullable String afterDigest,
            String disposition,
            @Nullable List<String> migration) {}

    static Plan refused(List<Finding> findings) {
        return new Plan(false, List.of(), List.of(), findings);
    }

    /** The graphs whose schema would be migrated or deleted. */
    public List<String> reshapedGraphs() {
        return changes.stream()
                .filter(change -> change.resource.startsWith(Deployment.SCHEMA) && change.beforeDigest != null)
                .map(change -> change.resource.substring(Deployment.SCHEMA.length()))
                .toList();
    }
}
