package omnigraph.async.changes;

import java.util.Objects;
import java.util.stream.Stream;
import omnigraph.async.wire.Branches;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Values;
import omnigraph.graph.changes.FeedRequest;
import omnigraph.graph.changes.FeedStart;
import org.jspecify.annotations.Nullable;

/** Asks for a branch's feed. */
public record FeedQuery(String branch, FeedStart start, boolean crossesSchemas, ChangeQuery query) {
    private static final String AFTER = "after:";

    /** From the words of a request. */
    public static FeedQuery of(
            @Nullable String branch,
            @Nullable String start,
            @Nullable String cursor,
            boolean crossesSchemas,
            ChangeQuery query) {
        String token = query.page().token();
        if (Stream.of(start, cursor, token).filter(Objects::nonNull).count() > 1) {
            throw GraphException.invalidInput("give only one of a start, a cursor and a page token");
        }
        FeedStart from =
                token != null ? FeedStart.page(token) : cursor != null ? FeedStart.cursor(cursor) : start(start);
        return new FeedQuery(Branches.orMain(branch), from, crossesSchemas, query);
    }

    /** Goes on after the event of a live feed that had this id, wherever that feed began. */
    public FeedQuery afterEvent(String id) {
        return new FeedQuery(branch, FeedStart.resume(id), crossesSchemas, query);
    }

    FeedRequest request() {
        return new FeedRequest(
                branch, start, query.page().filter(), query.page().size(), crossesSchemas);
    }

    private static FeedStart start(@Nullable String word) {
        return switch (word) {
            case null -> FeedStart.NOW;
            case "now" -> FeedStart.NOW;
            case "beginning" -> FeedStart.BEGINNING;
            case String after when after.startsWith(AFTER) -> FeedStart.after(after.substring(AFTER.length()));
            default ->
                throw GraphException.invalidInput(
                        "a start is now, beginning or after:COMMIT, not " + Values.describe(word));
        };
    }
}
