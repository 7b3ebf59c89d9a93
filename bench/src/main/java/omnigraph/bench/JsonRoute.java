package omnigraph.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A route of a server that takes JSON and answers with JSON. */
public record JsonRoute(Child server, URI url, Map<String, String> headers) {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public static JsonRoute of(OurServer ours, String path) {
        return new JsonRoute(ours.process(), ours.graph().resolve(path), Map.of("Authorization", ours.authorization()));
    }

    public static JsonRoute of(Neo4j.Server neo4j) {
        return new JsonRoute(neo4j.process(), neo4j.queryApi(), Map.of("Accept", "application/json"));
    }

    public static String json(Object value) {
        return JSON.valueToTree(value).toString();
    }

    public JsonRoute withHeader(String name, String value) {
        var more = new HashMap<>(headers);
        more.put(name, value);
        return new JsonRoute(server, url, more);
    }

    /** The reply to a request that must succeed. */
    public JsonNode post(String body) throws IOException, InterruptedException {
        var post = HttpRequest.newBuilder(url)
                .header("Content-Type", "application/json")
                .POST(BodyPublishers.ofString(body));
        headers.forEach(post::header);
        var response = HTTP.send(post.build(), BodyHandlers.ofString());
        if (response.statusCode() / 100 != 2) {
            throw new IllegalStateException(url + " answered " + response.statusCode() + ": " + response.body());
        }
        return JSON.readTree(response.body());
    }

    public Wrk wrk(int connections, String script, String... arguments) {
        return new Wrk(server, url, connections, headers, script, List.of(arguments));
    }
}
