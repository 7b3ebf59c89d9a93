package omnigraph.graph.changes;

/**
 * Asks for one page of a branch's feed.
 *
 * @param crossesSchemas whether the caller can follow a {@link SchemaStep}. If not, the feed stops before one that matters
 */
public record FeedRequest(String branch, FeedStart start, ChangeFilter filter, PageSize size, boolean crossesSchemas) {
    public static FeedRequest of(String branch, FeedStart start) {
        return new FeedRequest(branch, start, ChangeFilter.ALL, PageSize.DEFAULT, false);
    }

    public FeedRequest from(FeedStart other) {
        return new FeedRequest(branch, other, filter, size, crossesSchemas);
    }

    public FeedRequest withFilter(ChangeFilter other) {
        return new FeedRequest(branch, start, other, size, crossesSchemas);
    }

    public FeedRequest withSize(PageSize other) {
        return new FeedRequest(branch, start, filter, other, crossesSchemas);
    }

    public FeedRequest crossingSchemas() {
        return new FeedRequest(branch, start, filter, size, true);
    }
}
