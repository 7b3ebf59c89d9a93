package omnigraph.bench.writes;

import static omnigraph.bench.JsonRoute.json;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import omnigraph.bench.Contender;
import omnigraph.bench.JsonRoute;
import omnigraph.bench.Neo4j;
import omnigraph.bench.OurServer;
import omnigraph.bench.Sample;
import omnigraph.bench.Wrk;

/** Commits one new page in each request, and counts the server's pages after each measurement. */
final class HttpWriter {
    private static final String KEY_PATTERN = "#".repeat(16);
    private static final Map<String, String> PARAMETERS = Map.of("slug", KEY_PATTERN);

    private final JsonRoute route;
    private final String body;
    private final PageCount count;
    private final long pagesAtFirst;
    private long acknowledged;
    private long abandoned;

    private interface PageCount {
        long now() throws IOException, InterruptedException;
    }

    private HttpWriter(JsonRoute route, Map<String, Object> body, PageCount count)
            throws IOException, InterruptedException {
        this.route = route;
        this.body = json(body);
        this.count = count;
        this.pagesAtFirst = count.now();
    }

    static HttpWriter of(OurServer ours) throws IOException, InterruptedException {
        return new HttpWriter(
                JsonRoute.of(ours, "mutate"), Map.of("query", NewPage.GQ, "params", PARAMETERS), () -> pages(ours));
    }

    static HttpWriter of(Neo4j.Server neo4j) throws IOException, InterruptedException {
        JsonRoute route = JsonRoute.of(neo4j);
        return new HttpWriter(
                route,
                Map.of("statement", NewPage.CYPHER, "parameters", PARAMETERS),
                () -> route.post(json(Map.of("statement", NewPage.COUNT_CYPHER)))
                        .requiredAt("/data/values/0/0")
                        .asLong());
    }

    static long pages(OurServer ours) throws IOException, InterruptedException {
        return JsonRoute.of(ours, "query")
                .post(json(Map.of("query", NewPage.COUNT_GQ)))
                .requiredAt("/rows/0/pages")
                .asLong();
    }

    Contender contender(int writers, boolean keyed) {
        return length -> {
            Sample sample = run(writers, keyed, length).sample();
            checkCount();
            route.server().settle();
            return sample;
        };
    }

    Wrk.Run run(int writers, boolean keyed, Duration length) throws IOException, InterruptedException {
        JsonRoute target = keyed ? route.withHeader("Idempotency-Key", KEY_PATTERN) : route;
        Wrk.Run run = target.wrk(writers, "new-key.lua", body, NewPage.slug()).run(length);
        acknowledged += run.answered();
        // When its time is up, wrk leaves a request open on each connection.
        abandoned += writers;
        return run;
    }

    long acknowledged() {
        return acknowledged;
    }

    void checkCount() throws IOException, InterruptedException {
        NewPage.requireStored(count.now() - pagesAtFirst, acknowledged, abandoned);
    }
}
