package omnigraph.graph.embed;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;
import omnigraph.compiler.catalog.Annotation;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/** A provider, ready to be called. It is thread-safe and needs no closing. Graphs that share one share its limits. */
public final class Embedder {
    /** The most that Gemini takes in one call. */
    public static final int BATCH_TEXTS = 100;

    /** Of one request or load. */
    public static final int PARALLEL_BATCHES = 4;

    /** Keeps a batch below OpenAI's 300,000 tokens, unless most characters take several. */
    private static final int BATCH_CHARS = 100_000;

    private static final ThreadFactory THREADS =
            Thread.ofVirtual().name("omnigraph-embed").factory();

    public static final Embedder NONE = new Embedder(
            null,
            (_, _, _) -> {
                throw GraphException.invalidInput("no embedding provider is configured");
            },
            CallLimits.DEFAULTS);

    private final @Nullable Provider provider;
    private final Model model;
    private final Waiting waitingQueries;
    private final Waiting waitingMutations;

    private Embedder(@Nullable Provider provider, Model model, CallLimits limits) {
        this.provider = provider;
        this.model = model;
        waitingQueries = new Waiting(limits.waiting());
        waitingMutations = new Waiting(limits.waiting());
    }

    /** {@code key} is null for a server that wants none. */
    public static Embedder of(Provider provider, @Nullable String key, CallLimits limits) {
        Model model = switch (provider.kind()) {
            case OPENAI_COMPATIBLE, OPENAI -> new OpenAiModel(provider.model(), new Endpoint(provider, key, limits));
            case GEMINI -> new GeminiModel(provider.model(), new Endpoint(provider, key, limits));
            case MOCK -> new MockModel();
        };
        return new Embedder(provider, model, limits);
    }

    /** For tests. It calls nothing, and its vectors are close only if their texts are equal. */
    public static Embedder mock() {
        return of(Provider.of("mock", null, null), null, CallLimits.DEFAULTS);
    }

    /** Fails whatever needs a vector, and so lets a graph serve all else. */
    static Embedder unusable(Provider provider, String reason) {
        return new Embedder(
                provider,
                (_, _, _) -> {
                    throw failure("cannot be used: " + reason);
                },
                CallLimits.DEFAULTS);
    }

    public boolean isConfigured() {
        return provider != null;
    }

    /** Fails unless this embedder's vectors may stand beside those of the property. */
    public void checkServes(EntityType type, Property vector) {
        if (provider == null) {
            throw GraphException.invalidInput(
                    "no embedding provider is configured, so text cannot stand for a vector of %s.%s"
                            .formatted(type.name(), vector.name()));
        }
        for (Annotation annotation : vector.annotations()) {
            String wanted = annotation.name().equals(Annotation.EMBED)
                    ? annotation.options().get("model")
                    : null;
            if (wanted != null && !wanted.equals(provider.model())) {
                throw GraphException.invalidInput(
                        "%s.%s holds vectors of the model '%s', but the embedding provider's is '%s'"
                                .formatted(type.name(), vector.name(), wanted, provider.model()));
            }
        }
    }

    /** A vector of unit length for each text, in their order. Waits for the provider, unless it is interrupted. */
    public List<float[]> embed(List<String> texts, int dimension, Purpose purpose) {
        List<List<String>> batches = batches(texts);
        if (batches.size() == 1) {
            return embedBatch(texts, dimension, purpose);
        }
        ExecutorService callers = Executors.newFixedThreadPool(PARALLEL_BATCHES, THREADS);
        try {
            List<Future<List<float[]>>> answers = batches.stream()
                    .map(batch -> callers.submit(() -> embedBatch(batch, dimension, purpose)))
                    .toList();
            List<float[]> vectors = new ArrayList<>(texts.size());
            for (Future<List<float[]>> answer : answers) {
                vectors.addAll(answer.get());
            }
            return vectors;
        } catch (ExecutionException wrapped) {
            throw wrapped.getCause() instanceof GraphException failure ? failure : new IllegalStateException(wrapped);
        } catch (InterruptedException _) {
            throw interruption();
        } finally {
            callers.shutdownNow();
        }
    }

    /** Runs a request's calls on a virtual thread, or refuses at once if too many wait. Cancelling interrupts them. */
    <T> CompletableFuture<T> start(Purpose purpose, @Nullable String actor, Supplier<T> calls) {
        Waiting places = purpose == Purpose.QUERY ? waitingQueries : waitingMutations;
        try {
            places.enter(actor);
        } catch (GraphException refusal) {
            return CompletableFuture.failedFuture(refusal);
        }
        return inBackground(() -> {
            try {
                return calls.get();
            } finally {
                places.leave(actor);
            }
        });
    }

    /** Runs calls on a virtual thread, which cancelling interrupts. */
    @SuppressWarnings("FutureReturnValueIgnored") // An interrupt does not fail.
    public static <T> CompletableFuture<T> inBackground(Supplier<T> calls) {
        var result = new CompletableFuture<T>();
        Thread thread = THREADS.newThread(() -> {
            try {
                result.complete(calls.get());
            } catch (RuntimeException | Error failure) {
                result.completeExceptionally(failure);
            }
        });
        result.whenComplete((_, _) -> {
            if (result.isCancelled()) {
                thread.interrupt();
            }
        });
        thread.start();
        return result;
    }

    static GraphException interruption() {
        Thread.currentThread().interrupt();
        return new GraphException(ErrorCode.CANCELLED, "the call to the embedding provider was cancelled");
    }

    static GraphException failure(String problem) {
        return new GraphException(ErrorCode.EMBEDDING_FAILED, "the embedding provider " + problem);
    }

    private List<float[]> embedBatch(List<String> texts, int dimension, Purpose purpose) {
        List<float[]> vectors = model.embed(texts, dimension, purpose);
        vectors.forEach(vector -> normalize(vector, dimension));
        return vectors;
    }

    private static List<List<String>> batches(List<String> texts) {
        List<List<String>> batches = new ArrayList<>();
        long chars = 0;
        for (String text : texts) {
            chars += text.length();
            if (batches.isEmpty() || batches.getLast().size() == BATCH_TEXTS || chars > BATCH_CHARS) {
                batches.add(new ArrayList<>());
                chars = text.length();
            }
            batches.getLast().add(text);
        }
        return batches;
    }

    private static void normalize(float[] vector, int dimension) {
        if (vector.length != dimension) {
            throw failure(
                    "gave a vector of %d dimensions, where the schema has %d".formatted(vector.length, dimension));
        }
        double squares = 0;
        for (float element : vector) {
            squares += (double) element * element;
        }
        if (squares == 0 || !Double.isFinite(squares)) {
            throw failure(squares == 0 ? "gave a zero vector" : "gave a vector that is not finite");
        }
        double length = Math.sqrt(squares);
        for (int i = 0; i < dimension; i++) {
            vector[i] = (float) (vector[i] / length);
        }
    }
}
