package omnigraph.dataplane;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;

import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpHeaders;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import omnigraph.async.HostedGraph;
import omnigraph.async.changes.BaselineRequest;
import omnigraph.async.changes.ChangeOperations;
import omnigraph.async.changes.ChangeQuery;
import omnigraph.async.changes.FeedQuery;
import omnigraph.async.changes.Framing;
import omnigraph.async.wire.Branches;
import omnigraph.async.wire.Settings;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.changes.ChangeFilter;

/** The routes of diffs and of the change feed. */
record ChangeRoutes(ChangeOperations operations, MediaType json) {
    private static final String EVENT_STREAM = "text/event-stream";
    private static final List<String> REPEATABLE = List.of("kind", "type", "op", "set");
    private static final List<String> COMMON =
            List.of("kind", "type", "op", "limit", "page_token", "all_pages", "blobs");

    /** The query string of a route that takes the common parameters. */
    private record Given(Map<String, String> values, ChangeQuery query) {
        static Given in(Exchange exchange, String... own) {
            Map<String, List<String>> lists = QueryString.lists(
                    exchange.request(),
                    Stream.concat(Stream.of(own), COMMON.stream()).toList(),
                    REPEATABLE);
            lists.getOrDefault("set", List.of()).forEach(Given::checkSetting);
            Map<String, String> values = QueryString.firstOfEach(lists);
            var filter = ChangeFilter.of(
                    lists.getOrDefault("kind", List.of()),
                    lists.getOrDefault("type", List.of()),
                    lists.getOrDefault("op", List.of()));
            var page = ChangeQuery.of(filter, values.get("limit"), values.get("page_token"), values.get("blobs"));
            return new Given(values, QueryString.flag(values, "all_pages") ? page.followingPages() : page);
        }

        /** A commit's id is also a fine name for a branch. */
        String requiredName(String parameter) {
            return Branches.orMain(QueryString.required(values, parameter));
        }

        /** No setting bears on a diff, but a misspelt one is still a mistake. */
        private static void checkSetting(String assignment) {
            String[] parts = assignment.split("=", 2);
            if (parts.length < 2) {
                throw GraphException.invalidInput("the query parameter 'set' takes NAME=VALUE");
            }
            Settings.of(Map.of(parts[0], parts[1]));
        }
    }

    static Routes addTo(Routes routes, HostedGraph host, MediaType json) {
        var changes = new ChangeRoutes(new ChangeOperations(host), json);
        return routes.add(GET, "/diff", changes::diff)
                .add(GET, "/branches/diff", changes::branchDiff)
                .add(GET, "/commits/", "/changes", changes::ofCommit)
                .add(GET, "/changes", changes::feed)
                .add(POST, "/changes/baseline", changes::baseline);
    }

    private void diff(Exchange exchange) {
        Given given = Given.in(exchange, "from", "to");
        exchange.stream(
                Exchange.JSON,
                operations.diff(exchange.actor(), given.requiredName("from"), given.requiredName("to"), given.query));
    }

    private void branchDiff(Exchange exchange) {
        Given given = Given.in(exchange, "source", "target");
        String target = Branches.orMain(given.values.get("target"));
        exchange.stream(
                Exchange.JSON,
                operations.branchDiff(exchange.actor(), given.requiredName("source"), target, given.query));
    }

    private void ofCommit(Exchange exchange, String id) {
        exchange.stream(Exchange.JSON, operations.ofCommit(exchange.actor(), id, Given.in(exchange, "set").query));
    }

    private void feed(Exchange exchange) {
        Given given = Given.in(exchange, "branch", "start", "cursor", "cross_schema", "set");
        FeedQuery feed = FeedQuery.of(
                given.values.get("branch"),
                given.values.get("start"),
                given.values.get("cursor"),
                QueryString.flag(given.values, "cross_schema"),
                given.query);
        MultiMap headers = exchange.request().headers();
        exchange.response().putHeader(HttpHeaders.CACHE_CONTROL, "no-store");
        if (!MediaType.isAskedFor(EVENT_STREAM, headers)) {
            exchange.stream(Exchange.JSON, operations.poll(exchange.actor(), feed));
            return;
        }
        String lastEvent = Contract.atMostOnce(headers, Contract.LAST_EVENT_ID);
        FeedQuery resumed = lastEvent == null || lastEvent.isEmpty() ? feed : feed.afterEvent(lastEvent);
        // Else nginx holds events back until they fill a buffer.
        exchange.response().putHeader("X-Accel-Buffering", "no");
        exchange.stream(
                EVENT_STREAM,
                operations
                        .follow(exchange.actor(), resumed, Framing.EVENTS)
                        .select()
                        .first(_ -> exchange.caller().credentialHolds()));
    }

    private void baseline(Exchange exchange) {
        exchange.readJson(
                json,
                body -> exchange.stream(
                        MediaType.NDJSON.accepted().getFirst(),
                        operations.baseline(exchange.actor(), BaselineRequest.parse(body))));
    }
}
