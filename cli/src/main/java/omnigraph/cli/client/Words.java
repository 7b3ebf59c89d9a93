package omnigraph.cli.client;

import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import omnigraph.async.changes.ChangeQuery;
import omnigraph.async.changes.FeedQuery;
import omnigraph.async.wire.CommitsRequest;
import omnigraph.async.wire.Statement;
import omnigraph.cli.http.Request;
import omnigraph.graph.blob.BlobSelector;
import omnigraph.graph.changes.ChangeFilter;
import omnigraph.graph.changes.FeedStart;
import omnigraph.graph.load.LoadFormat;
import omnigraph.graph.merge.MergeOptions;

/** Spells requests as the HTTP API takes them: the reverse of each one's {@code parse} or {@code of}. */
final class Words {
    private Words() {}

    static RequestJson of(Statement statement) {
        return new RequestJson()
                .put("query", statement.source())
                .put("name", statement.name())
                .put("params", statement.params())
                .put("settings", statement.settings());
    }

    static RequestJson of(MergeOptions options) {
        var body = new RequestJson()
                .put("granularity", word(options.granularity()))
                .put("prefer", options.prefer() == null ? null : word(options.prefer()));
        return switch (options.effect()) {
            case PUBLISH -> body;
            case DELETE_SOURCE -> body.put("delete_branch", true);
            case AS_COMMIT -> body.put("as_commit", true);
            case DRY_RUN -> body.put("dry_run", true);
        };
    }

    static Map<String, Collection<String>> of(ChangeFilter filter) {
        return Map.of(
                "kind", filter.kinds(),
                "type", filter.types(),
                "op", filter.ops().stream().map(Words::word).toList());
    }

    static Request add(Request request, LoadFormat.Csv csv) {
        return request.parameter("type", csv.kind() == null ? csv.type() : word(csv.kind()) + ":" + csv.type())
                .parameter("delimiter", csv.delimiter())
                .parameter("columns", csv.columns().isEmpty() ? null : String.join(",", csv.columns()))
                .parameter("header", csv.header());
    }

    static Request add(Request request, CommitsRequest listing) {
        String kind = word(listing.kind());
        return request.parameter("branch", listing.branch())
                .parameter("listing", kind.equals("published") ? null : kind)
                .parameter("limit", listing.limit() == Long.MAX_VALUE ? null : listing.limit())
                .parameter("page_token", listing.pageToken());
    }

    static Request add(Request request, ChangeQuery query) {
        return addAllButToken(request, query)
                .parameter("page_token", query.page().token());
    }

    static Request add(Request request, FeedQuery feed) {
        addAllButToken(request, feed.query())
                .parameter("branch", feed.branch())
                .parameter("cross_schema", feed.crossesSchemas());
        return switch (feed.start()) {
            case FeedStart.Now _ -> request;
            case FeedStart.Beginning _ -> request.parameter("start", "beginning");
            case FeedStart.After(String commit) -> request.parameter("start", "after:" + commit);
            case FeedStart.Cursor(String cursor) -> request.parameter("cursor", cursor);
            case FeedStart.Page(String token) -> request.parameter("page_token", token);
        };
    }

    static Request add(Request request, BlobSelector cell) {
        return request.parameter("entity", cell.kind())
                .parameter("type", cell.type())
                .parameter("id", cell.id())
                .parameter("property", cell.property());
    }

    static Request add(Request request, BlobWrite write) {
        return add(request, write.cell()).parameter("branch", write.branch()).header("If-Match", write.ifMatch());
    }

    private static Request addAllButToken(Request request, ChangeQuery query) {
        of(query.page().filter()).forEach((name, values) -> values.forEach(value -> request.parameter(name, value)));
        return request.parameter("limit", query.page().size().changes())
                .parameter("blobs", word(query.blobs()))
                .parameter("all_pages", query.followsPages());
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
