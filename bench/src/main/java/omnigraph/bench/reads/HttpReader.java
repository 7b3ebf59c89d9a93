package omnigraph.bench.reads;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import omnigraph.bench.Child;
import omnigraph.bench.JsonRoute;
import omnigraph.bench.Neo4j;
import omnigraph.bench.OurServer;
import omnigraph.bench.Wrk;

/** A query route: {@code request} makes its body, and {@code rowsPointer} finds the rows in its reply. */
public record HttpReader(
        JsonRoute route, BiFunction<Query, Map<String, Object>, Map<String, Object>> request, String rowsPointer)
        implements Reader {

    public static HttpReader of(OurServer ours) {
        return new HttpReader(
                JsonRoute.of(ours, "query"),
                (query, parameters) -> Map.of("query", query.gq(), "params", parameters),
                "/rows");
    }

    static HttpReader of(Neo4j.Server neo4j) {
        return new HttpReader(
                JsonRoute.of(neo4j),
                (query, parameters) -> Map.of("statement", query.cypher(), "parameters", parameters),
                "/data/values");
    }

    /** The same requests, sent to another server. */
    HttpReader at(Child otherServer, int port) {
        URI url = URI.create("http://127.0.0.1:" + port + route.url().getPath());
        return new HttpReader(new JsonRoute(otherServer, url, route.headers()), request, rowsPointer);
    }

    JsonNode reply(Query query, int page) throws IOException, InterruptedException {
        return route.post(body(query, query.sampleParameters(page)));
    }

    @Override
    public List<String> answer(Query query, int page) throws IOException, InterruptedException {
        return reply(query, page)
                .requiredAt(rowsPointer)
                .valueStream()
                .flatMap(JsonNode::valueStream)
                .map(JsonNode::asText)
                .toList();
    }

    /** Does the work for random pages, as fast as it can. */
    public Wrk contender(Work work, int pages, int clients) {
        String body = body(work, Map.of("slug", LinkGraph.SLUG_PATTERN));
        return route.wrk(clients, "random-key.lua", body, Integer.toString(pages));
    }

    private String body(Query query, Map<String, Object> parameters) {
        return JsonRoute.json(request.apply(query, parameters));
    }
}
