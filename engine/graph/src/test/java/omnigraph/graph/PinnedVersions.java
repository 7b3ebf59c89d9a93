package omnigraph.graph;

import java.util.HashMap;
import java.util.Map;
import omnigraph.graph.state.GraphState;
import omnigraph.storage.lance.TableVersion;

/** The Lance versions beneath a snapshot, and the state that pins them, which no public method shows. */
public final class PinnedVersions {
    private PinnedVersions() {}

    /** By type id. */
    public static Map<Integer, TableVersion> of(Snapshot snapshot) {
        Map<Integer, TableVersion> versions = new HashMap<>();
        for (var type : snapshot.catalog().types()) {
            versions.compute(type.id(), (_, _) -> snapshot.head().state(type).base());
        }
        return versions;
    }

    public static GraphState latestState(Graph graph) {
        var _ = graph.snapshot();
        return graph.state();
    }
}
