package omnigraph.graph.changes;

/** Where a poll of the feed begins. */
public sealed interface FeedStart {
    FeedStart NOW = new Now();
    FeedStart BEGINNING = new Beginning();

    static FeedStart after(String commitId) {
        return new After(commitId);
    }

    static FeedStart cursor(String cursor) {
        return new Cursor(cursor);
    }

    static FeedStart page(String token) {
        return new Page(token);
    }

    /** At a {@linkplain FeedBlock#resume block's end}, which may be either of the last two. */
    static FeedStart resume(String position) {
        return FeedPosition.isPageToken(position) ? page(position) : cursor(position);
    }

    /** After the branch's head. */
    record Now() implements FeedStart {}

    /** After the commit that created the graph, which holds no entities. */
    record Beginning() implements FeedStart {}

    record After(String commitId) implements FeedStart {}

    record Cursor(String text) implements FeedStart {}

    record Page(String token) implements FeedStart {}
}
