package omnigraph.graph.embed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** OpenAI's and Gemini's embedding routes on loopback. It numbers OpenAI's vectors, and sends the last first. */
public final class TestProvider implements AutoCloseable {
    public static final String KEY = "dummy-key-0123";
    public static final CallLimits QUICK =
            new CallLimits(Duration.ofSeconds(30), Duration.ofSeconds(20), 3, Duration.ofMillis(1), 16, 256);

    private static final JsonMapper JSON = new JsonMapper();

    public record Call(String path, Headers headers, JsonNode body) {
        public List<String> texts() {
            return body.has("input")
                    ? body.get("input").valueStream().map(JsonNode::textValue).toList()
                    : body.findValuesAsText("text");
        }
    }

    public interface Answer {
        void send(Call call, HttpExchange exchange) throws IOException, InterruptedException;
    }

    public final List<Call> calls = new CopyOnWriteArrayList<>();
    public final AtomicInteger mostAtOnce = new AtomicInteger();

    private final AtomicInteger open = new AtomicInteger();
    private final Queue<Answer> scripted = new ConcurrentLinkedQueue<>();
    private final Semaphore arrivals = new Semaphore(0);
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;
    private volatile CountDownLatch gate = new CountDownLatch(0);

    public TestProvider() {
        try {
            server =
                    HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", this::handle);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.setExecutor(threads);
        server.start();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/v1";
    }

    public Embedder embedder() {
        return embedder("openai", QUICK);
    }

    public Embedder embedder(String kind, CallLimits limits) {
        return Embedder.of(Provider.of(kind, url(), "small"), KEY, limits);
    }

    /** What a text becomes once it is scaled. The server sends twice that. */
    public static float[] vectorOf(String text, int dimension) {
        float[] vector = new float[dimension];
        vector[Math.floorMod(text.hashCode(), dimension)] = 1;
        return vector;
    }

    public List<String> texts() {
        return calls.stream().flatMap(call -> call.texts().stream()).toList();
    }

    /** The next calls get these, in turn. */
    public void answerNext(Answer... answers) {
        scripted.addAll(List.of(answers));
    }

    /** {@code headers} are names and values by turns. Single quotes in the body stand for double ones. */
    public static Answer reply(int status, String body, String... headers) {
        return (_, exchange) -> {
            for (int i = 0; i < headers.length; i += 2) {
                exchange.getResponseHeaders().add(headers[i], headers[i + 1]);
            }
            send(exchange, status, body.replace('\'', '"'));
        };
    }

    /** Calls wait from now until {@link #resume}. */
    public void stall() {
        arrivals.drainPermits();
        gate = new CountDownLatch(1);
    }

    public void resume() {
        gate.countDown();
    }

    public void awaitCalls(int more) throws InterruptedException {
        if (!arrivals.tryAcquire(more, 30, TimeUnit.SECONDS)) {
            throw new AssertionError("the provider has had only %d calls".formatted(calls.size()));
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
        server.stop(0);
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            var call = new Call(
                    exchange.getRequestURI().toString(),
                    exchange.getRequestHeaders(),
                    JSON.readTree(exchange.getRequestBody()));
            CountDownLatch turn = gate;
            Answer answer = scripted.poll();
            calls.add(call);
            mostAtOnce.accumulateAndGet(open.incrementAndGet(), Math::max);
            arrivals.release();
            if (answer == null) {
                turn.await();
            }
            open.decrementAndGet();
            (answer == null ? (Answer) TestProvider::asDocumented : answer).send(call, exchange);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    public static void asDocumented(Call call, HttpExchange exchange) throws IOException {
        List<String> texts = call.texts();
        if (texts.isEmpty() || texts.size() > 100 || texts.contains("")) {
            send(exchange, 400, "{\"error\": {\"message\": \"bad input\"}}");
            return;
        }
        boolean openAi = call.path.equals("/v1/embeddings");
        int dimension = call.body
                .findValue(openAi ? "dimensions" : "outputDimensionality")
                .intValue();
        List<Map<String, ?>> items = new ArrayList<>();
        for (String text : texts) {
            float[] unit = vectorOf(text, dimension);
            List<Float> values =
                    IntStream.range(0, dimension).mapToObj(i -> 2 * unit[i]).toList();
            items.add(
                    openAi
                            ? Map.of("object", "embedding", "index", items.size(), "embedding", values)
                            : Map.of("values", values));
        }
        Map<String, ?> body = openAi
                ? Map.of("object", "list", "data", items.reversed(), "usage", Map.of("total_tokens", texts.size()))
                : call.path.endsWith(":embedContent")
                        ? Map.of("embedding", items.getFirst())
                        : Map.of("embeddings", items);
        send(exchange, 200, JSON.writeValueAsString(body));
    }

    private static void send(HttpExchange exchange, int status, String body) throws IOException {
        byte[] bytes = body.getBytes(UTF_8);
        exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
        exchange.getResponseBody().write(bytes);
    }
}
