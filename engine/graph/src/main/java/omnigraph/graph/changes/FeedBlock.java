package omnigraph.graph.changes;

import java.util.List;
import omnigraph.graph.state.Commit;
import org.jspecify.annotations.Nullable;

/**
 * The changes of one commit, or as many of them as fit the page.
 *
 * @param schema there in the first block of a commit that changed the schema, and to be applied before the changes
 * @param isComplete whether the commit ends here
 * @param resume the cursor after this block if so, and otherwise the page token
 */
public record FeedBlock(
        Commit cause, @Nullable SchemaStep schema, List<EntityChange> changes, boolean isComplete, String resume) {}
