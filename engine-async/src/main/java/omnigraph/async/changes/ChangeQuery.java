package omnigraph.async.changes;

import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Values;
import omnigraph.graph.changes.ChangeFilter;
import omnigraph.graph.changes.PageRequest;
import omnigraph.graph.changes.PageSize;
import org.jspecify.annotations.Nullable;

/**
 * What every diff and poll takes.
 *
 * @param followsPages whether the pages that follow join the first, in one body
 */
public record ChangeQuery(PageRequest page, Blobs blobs, boolean followsPages) {
    static final ChangeQuery EVERYTHING = new ChangeQuery(PageRequest.FIRST, Blobs.DESCRIBE, true);

    /** How an image gives a Blob that the graph holds. */
    public enum Blobs {
        INLINE,
        DESCRIBE
    }

    /** One page, from the words of a request. */
    public static ChangeQuery of(
            ChangeFilter filter, @Nullable String limit, @Nullable String pageToken, @Nullable String blobs) {
        return new ChangeQuery(new PageRequest(filter, size(limit), pageToken), blobs(blobs), false);
    }

    public ChangeQuery followingPages() {
        return new ChangeQuery(page, blobs, true);
    }

    private static PageSize size(@Nullable String limit) {
        if (limit == null) {
            return PageSize.DEFAULT;
        }
        if (!limit.matches("[0-9]{1,18}")) {
            throw GraphException.invalidInput("the limit is a number from 1 to %d, not %s"
                    .formatted(PageSize.MAX_CHANGES, Values.describe(limit)));
        }
        return PageSize.of(Long.parseLong(limit));
    }

    private static Blobs blobs(@Nullable String word) {
        return switch (word) {
            case null -> Blobs.INLINE;
            case "inline" -> Blobs.INLINE;
            case "describe" -> Blobs.DESCRIBE;
            default -> throw GraphException.invalidInput("blobs is inline or describe, not " + Values.describe(word));
        };
    }
}
