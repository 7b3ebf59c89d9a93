package omnigraph.graph.changes;

import java.util.List;
import omnigraph.graph.state.Commit;
import org.jspecify.annotations.Nullable;

/** Some of the changes between two commits. Only the lack of a token says that there are no more. */
public record DiffPage(
        Commit from,
        Commit to,
        List<EntityChange> changes,
        @Nullable String nextPageToken) {}
