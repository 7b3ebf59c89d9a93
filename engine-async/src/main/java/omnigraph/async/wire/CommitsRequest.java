package omnigraph.async.wire;

import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Values;
import omnigraph.graph.state.Commit.Kind;
import org.jspecify.annotations.Nullable;

/** Asks for a branch's history, or for its commits of another kind, which do not come in pages. */
public record CommitsRequest(
        String branch, Kind kind, long limit, @Nullable String pageToken) {
    private static final int MAX_PAGE = 1000;
    private static final int DEFAULT_PAGE = 100;

    public static CommitsRequest of(
            @Nullable String branch, @Nullable String listing, @Nullable String limit, @Nullable String pageToken) {
        Kind kind = switch (listing) {
            case null -> Kind.PUBLISHED;
            case "history" -> Kind.PUBLISHED;
            case "unpublished" -> Kind.UNPUBLISHED;
            case "unattached" -> Kind.UNATTACHED;
            default ->
                throw GraphException.invalidInput(
                        "a listing is history, unpublished or unattached, not " + Values.describe(listing));
        };
        if (kind != Kind.PUBLISHED && (limit != null || pageToken != null)) {
            throw GraphException.invalidInput("only the history comes in pages");
        }
        long size = limit != null ? pageSize(limit) : pageToken != null ? DEFAULT_PAGE : Long.MAX_VALUE;
        return new CommitsRequest(Branches.orMain(branch), kind, size, pageToken);
    }

    private static int pageSize(String limit) {
        int size = limit.matches("[0-9]{1,4}") ? Integer.parseInt(limit) : 0;
        if (size < 1 || size > MAX_PAGE) {
            throw GraphException.invalidInput(
                    "the limit is a number from 1 to %d, not %s".formatted(MAX_PAGE, Values.describe(limit)));
        }
        return size;
    }
}
