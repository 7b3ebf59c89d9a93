package omnigraph.bench.reads;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import omnigraph.bench.Child;
import omnigraph.bench.Contender;
import omnigraph.bench.Neo4j;
import omnigraph.bench.OurServer;
import omnigraph.bench.Wrk;

/** A query route: {@code request} makes its body, and {@code rowsPointer} finds the rows in its reply. */
record HttpReader(
        Child server,
        URI url,
        Map<String, String> headers,
        BiFunction<Query, Map<String, Object>, Map<String, Object>> request,
        String rowsPointer)
        implements Reader {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    static HttpReader of(OurServer ours) {
        return new HttpReader(
                ours.process(),
                ours.graph().resolve("query"),
                Map.of("Authorization", ours.authorization()),
                (query, parameters) -> Map.of("query", query.gq(), "params", parameters),
                "/rows");
    }

    static HttpReader of(Neo4j.Server neo4j) {
        return new HttpReader(
                neo4j.process(),
                neo4j.queryApi(),
                Map.of("Accept", "application/json"),
                (query, parameters) -> Map.of("statement", query.cypher(), "parameters", parameters),
                "/data/values");
    }

    /** The same requests, sent to another server. */
    HttpReader at(Child otherServer, int port) {
        return new HttpReader(
                otherServer, URI.create("http://127.0.0.1:" + port + url.getPath()), headers, request, rowsPointer);
    }

    String reply(Query query, int page) throws IOException, InterruptedException {
        var post = HttpRequest.newBuilder(url)
                .header("Content-Type", "application/json")
                .POST(BodyPublishers.ofString(body(query, query.sampleParameters(page))));
        headers.forEach(post::header);
        var response = HTTP.send(post.build(), BodyHandlers.ofString());
        if (response.statusCode() / 100 != 2) {
            throw new IllegalStateException(url + " answered " + response.statusCode() + ": " + response.body());
        }
        return response.body();
    }

    @Override
    public List<String> answer(Query query, int page) throws IOException, InterruptedException {
        return JSON.readTree(reply(query, page))
                .requiredAt(rowsPointer)
                .valueStream()
                .flatMap(JsonNode::valueStream)
                .map(JsonNode::asText)
                .toList();
    }

    /** Does the work for random pages, as fast as it can. */
    Contender contender(Work work, int pages, int clients) {
        List<String> arguments = List.of(body(work, Map.of("slug", LinkGraph.SLUG_PATTERN)), Integer.toString(pages));
        return new Wrk(server, url, clients, headers, "random-key.lua", arguments);
    }

    private String body(Query query, Map<String, Object> parameters) {
        return JSON.valueToTree(request.apply(query, parameters)).toString();
    }
}
