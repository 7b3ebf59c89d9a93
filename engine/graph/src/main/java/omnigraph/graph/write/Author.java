package omnigraph.graph.write;

import omnigraph.graph.state.Commit;
import org.jspecify.annotations.Nullable;

/** Where a write goes, and whom its commit names. */
public record Author(String branch, @Nullable String actor) {
    /** Nobody in particular, on {@code main}. */
    public static final Author ANONYMOUS = new Author(Commit.MAIN, null);
}
