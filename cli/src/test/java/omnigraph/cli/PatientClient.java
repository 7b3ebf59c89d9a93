package omnigraph.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Repeats each request to one graph until it succeeds, and notes every attempt that failed. */
final class PatientClient {
    static final String TOKEN = "test-token";
    static final Duration LONG = Duration.ofMinutes(2);

    private static final Set<Integer> WORTH_REPEATING = Set.of(408, 429, 502, 503, 504);
    private static final Duration BACKOFF = Duration.ofMillis(200);

    final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    final Queue<String> failures = new ConcurrentLinkedQueue<>();

    /** After this long, an attempt is given up, though its replica may yet carry it out. */
    volatile Duration timeout = LONG;

    private final URI graph;

    PatientClient(URI graph) {
        this.graph = graph;
    }

    HttpRequest.Builder request(String route) {
        return HttpRequest.newBuilder(graph.resolve(route)).header("Authorization", "Bearer " + TOKEN);
    }

    HttpRequest.Builder statement(String route, String body) throws IOException {
        byte[] json = Omnigraph.JSON.writeValueAsBytes(Map.of("query", "query q() { " + body + " }"));
        return request(route).POST(BodyPublishers.ofByteArray(json));
    }

    JsonNode rows(String query) throws IOException, InterruptedException {
        return json(statement("query", query)).get("rows");
    }

    /** Every attempt has the same key. */
    JsonNode write(HttpRequest.Builder request) throws IOException, InterruptedException {
        return json(request.header("Idempotency-Key", UUID.randomUUID().toString()));
    }

    JsonNode json(HttpRequest.Builder request) throws IOException, InterruptedException {
        return Omnigraph.JSON.readTree(send(request));
    }

    byte[] send(HttpRequest.Builder request) throws InterruptedException {
        while (true) {
            HttpRequest attempt = request.timeout(timeout).build();
            try {
                HttpResponse<byte[]> response = http.send(attempt, BodyHandlers.ofByteArray());
                if (response.statusCode() == 200) {
                    return response.body();
                }
                String refusal =
                        "%s: %d %s".formatted(attempt, response.statusCode(), new String(response.body(), UTF_8));
                if (!WORTH_REPEATING.contains(response.statusCode()) && !refusal.contains("outcome_unknown")) {
                    throw new AssertionError(refusal);
                }
                failures.add(refusal);
            } catch (IOException e) {
                failures.add(attempt + ": " + e);
            }
            Thread.sleep(BACKOFF);
        }
    }
}
