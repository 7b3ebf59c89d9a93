package omnigraph.graph.embed;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.base.Ascii;
import com.google.common.collect.Comparators;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/** Posts JSON to a provider within its {@link CallLimits}. Only this class holds the key, and no failure quotes it. */
final class Endpoint {
    /** With its comma and some indentation. */
    private static final int NUMBER_MAX_BYTES = 40;

    /** An answer may have vectors this long whatever was asked, so that a wrong dimension is reported as one. */
    private static final int GENEROUS_DIMENSION = 8192;

    private static final int QUOTE_MAX_CHARS = 300;

    /** Made at the first call, since it takes a thread and most commands make none. */
    private static final class Shared {
        /** A redirect would take the key and the text to a place that nobody has named. */
        static final HttpClient HTTP = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .followRedirects(HttpClient.Redirect.NEVER)
                .build();

        static final JsonMapper JSON = JsonMapper.builder()
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                .build();
    }

    /** A failed attempt that another may mend. */
    private static final class Setback extends Exception {
        final Duration pause;

        Setback(String problem, Duration pause) {
            super(problem);
            this.pause = pause;
        }
    }

    private final Provider provider;
    private final @Nullable String key;
    private final CallLimits limits;
    private final Semaphore queryTurns;
    private final Semaphore documentTurns;

    Endpoint(Provider provider, @Nullable String key, CallLimits limits) {
        // The HTTP client would refuse it too, but quote it.
        if (key != null && !key.matches("[!-~]+")) {
            throw GraphException.invalidInput("an API key is printable ASCII, with no spaces");
        }
        this.provider = provider;
        this.key = key;
        this.limits = limits;
        queryTurns = new Semaphore(limits.concurrency(), true);
        documentTurns = new Semaphore(limits.concurrency(), true);
    }

    /** Gives the {@code items} of the answer, which are one for each of the texts. */
    <A, T extends @Nullable Object> List<T> post(
            String path,
            Map<String, ?> body,
            int texts,
            int dimension,
            Purpose purpose,
            Class<A> shape,
            Function<A, @Nullable List<T>> items) {
        long maxBytes = (long) texts * Math.max(dimension, GENEROUS_DIMENSION) * NUMBER_MAX_BYTES;
        try {
            byte[] answer = sendInTurn(request(path, body), maxBytes, purpose);
            A parsed = Shared.JSON.readValue(answer, shape);
            List<T> found = parsed == null ? null : items.apply(parsed);
            if (found == null) {
                throw Embedder.failure("answered with no vectors" + complaint(answer));
            }
            if (found.size() != texts) {
                throw Embedder.failure("answered %d texts with %d vectors".formatted(texts, found.size()));
            }
            return found;
        } catch (IOException _) {
            throw Embedder.failure("did not answer with the JSON of its kind, " + provider.kind());
        } catch (InterruptedException _) {
            throw Embedder.interruption();
        }
    }

    private HttpRequest request(String path, Map<String, ?> body) throws IOException {
        var request = HttpRequest.newBuilder(URI.create(provider.baseUrl() + path))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofByteArray(Shared.JSON.writeValueAsBytes(body)));
        if (key != null && provider.kind() == Provider.Kind.GEMINI) {
            request.header("x-goog-api-key", key);
        } else if (key != null) {
            request.header("Authorization", "Bearer " + key);
        }
        return request.build();
    }

    /** The turn is kept between attempts, so a provider that asks for pauses gets fewer calls. */
    private byte[] sendInTurn(HttpRequest request, long maxBytes, Purpose purpose) throws InterruptedException {
        long deadline = System.nanoTime() + limits.deadline().toNanos();
        Semaphore turns = purpose == Purpose.QUERY ? queryTurns : documentTurns;
        if (!turns.tryAcquire(limits.deadline().toNanos(), NANOSECONDS)) {
            throw Embedder.failure("was busy with other calls for all of " + deadlineText());
        }
        try {
            return retry(request, maxBytes, deadline);
        } finally {
            turns.release();
        }
    }

    private byte[] retry(HttpRequest request, long maxBytes, long deadline) throws InterruptedException {
        Duration backoff = limits.backoff();
        for (int attempt = 1; ; attempt++) {
            try {
                return attempt(request, maxBytes, Comparators.min(limits.timeout(), until(deadline)));
            } catch (Setback setback) {
                String problem = "%s (attempt %d of %d)".formatted(setback.getMessage(), attempt, limits.attempts());
                if (attempt == limits.attempts()) {
                    throw Embedder.failure(problem);
                }
                Duration jitter = Duration.ofNanos(ThreadLocalRandom.current().nextLong(backoff.toNanos() / 2 + 1));
                Duration pause = Comparators.max(setback.pause, backoff.plus(jitter));
                if (pause.compareTo(until(deadline)) >= 0) {
                    throw Embedder.failure(problem + ", and the next would come after " + deadlineText());
                }
                Thread.sleep(pause);
                backoff = backoff.multipliedBy(2);
            }
        }
    }

    private byte[] attempt(HttpRequest request, long maxBytes, Duration timeout) throws Setback, InterruptedException {
        HttpResponse<byte[]> response = send(request, maxBytes, timeout);
        int status = response.statusCode();
        if (status == 200) {
            return response.body();
        }
        String problem = "answered " + status;
        if (status == 401 || status == 403) {
            // Such an answer often shows a part of the key.
            throw Embedder.failure(problem + "; check its API key");
        }
        if (status / 100 == 3) {
            throw Embedder.failure(problem + ", and redirects are not followed");
        }
        if (status == 408 || status == 429 || status / 100 == 5) {
            throw new Setback(problem + complaint(response.body()), RetryAfter.of(response.headers()));
        }
        throw Embedder.failure(problem + complaint(response.body()));
    }

    /** A request's own timeout would end with the answer's head. */
    private HttpResponse<byte[]> send(HttpRequest request, long maxBytes, Duration timeout)
            throws Setback, InterruptedException {
        var exchange = Shared.HTTP.sendAsync(request, BodyHandlers.limiting(BodyHandlers.ofByteArray(), maxBytes));
        try {
            return exchange.get(timeout.toNanos(), NANOSECONDS);
        } catch (TimeoutException _) {
            throw new Setback("did not answer within %d ms".formatted(timeout.toMillis()), Duration.ZERO);
        } catch (ExecutionException failed) {
            throw new Setback(
                    failed.getCause() instanceof ConnectException
                            ? "cannot be reached"
                            : "gave no whole answer: " + quote(String.valueOf(failed.getCause())),
                    Duration.ZERO);
        } finally {
            exchange.cancel(true);
        }
    }

    /** What the provider says is wrong, if it says so in the usual place. */
    private String complaint(byte[] answer) {
        try {
            JsonNode error = Shared.JSON.readTree(answer).path("error");
            JsonNode message = error.isTextual() ? error : error.path("message");
            return message.isTextual() ? ": " + quote(message.textValue()) : "";
        } catch (IOException _) {
            return "";
        }
    }

    private String quote(String foreign) {
        String safe = key == null ? foreign : foreign.replace(key, "[key]");
        return Ascii.truncate(safe.replaceAll("\\p{Cc}+", " "), QUOTE_MAX_CHARS, "...");
    }

    private String deadlineText() {
        return "embed_deadline_ms, which is " + limits.deadline().toMillis();
    }

    private static Duration until(long deadline) {
        return Duration.ofNanos(Math.max(0, deadline - System.nanoTime()));
    }
}
