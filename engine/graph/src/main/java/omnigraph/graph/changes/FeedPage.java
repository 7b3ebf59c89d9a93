package omnigraph.graph.changes;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A page of the feed. It has a page token or, if it is the last of its poll, a cursor.
 *
 * @param caughtUp whether the cursor is at the head that the poll saw when it began
 */
public record FeedPage(
        List<FeedBlock> blocks,
        @Nullable String nextPageToken,
        @Nullable String cursor,
        boolean caughtUp) {
    /** Where to go on. */
    public FeedStart next() {
        return cursor != null ? FeedStart.cursor(cursor) : FeedStart.page(Objects.requireNonNull(nextPageToken));
    }
}
