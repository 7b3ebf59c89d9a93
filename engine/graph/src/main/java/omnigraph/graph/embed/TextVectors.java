package omnigraph.graph.embed;

import static java.util.stream.Collectors.groupingBy;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/**
 * The vectors of one request's texts. Only binding the request finds those texts, on a thread that may not wait. So
 * binding notes what is missing and refuses the request, which runs again after {@link #fetch}. One thread uses it at a
 * time.
 */
public final class TextVectors {
    private record Wanted(String text, int dimension) {}

    private final Embedder embedder;
    private final Purpose purpose;
    private final long maxBytes;

    // Replaced at their first use, which most requests never make.
    private Map<Wanted, float[]> known = Map.of();
    /** With their stand-ins. */
    private Map<Wanted, float[]> missing = Map.of();

    private long missingBytes;
    private @Nullable GraphException refusal;

    private TextVectors(Embedder embedder, Purpose purpose, long maxBytes) {
        this.embedder = embedder;
        this.purpose = purpose;
        this.maxBytes = maxBytes;
    }

    public static TextVectors forQuery(Embedder embedder) {
        return new TextVectors(embedder, Purpose.QUERY, Long.MAX_VALUE);
    }

    /** A write that could not hold its vectors is refused before any is fetched. */
    public static TextVectors forWrite(Embedder embedder, long writeMaxBytes) {
        return new TextVectors(embedder, Purpose.DOCUMENT, writeMaxBytes);
    }

    public boolean hasProvider() {
        return embedder.isConfigured();
    }

    /** The vector, or else a stand-in with which binding can go on to {@link #requireAll}. */
    public float[] of(EntityType type, Property vector, String text) {
        embedder.checkServes(type, vector);
        var wanted = new Wanted(text, EmbeddedProperty.dimension(vector));
        float[] found = known.get(wanted);
        if (found != null) {
            return found;
        }
        if (!missing.containsKey(wanted)) {
            missingBytes += (long) Float.BYTES * wanted.dimension;
            if (missingBytes > maxBytes) {
                throw GraphException.limitExceeded("write_max_bytes", maxBytes, missingBytes);
            }
        }
        missing = missing.isEmpty() ? new LinkedHashMap<>() : missing;
        return missing.computeIfAbsent(wanted, _ -> new float[wanted.dimension]);
    }

    public void requireAll() {
        if (!missing.isEmpty()) {
            // A caller sees it only if the second binding wants more than the first.
            refusal = new GraphException(
                    ErrorCode.UNAVAILABLE, "the schema changed while text was being embedded; nothing was done");
            throw refusal;
        }
    }

    /** Whether this is the refusal of {@link #requireAll}. */
    @SuppressWarnings("ReferenceEquality")
    public boolean caused(Throwable failure) {
        return failure == refusal;
    }

    /** Embeds what is missing. Never blocks, and cancelling the result ends the calls. */
    public CompletableFuture<TextVectors> fetch(@Nullable String actor) {
        Map<Integer, List<Wanted>> byDimension = missing.keySet().stream().collect(groupingBy(Wanted::dimension));
        missing = Map.of();
        missingBytes = 0;
        return embedder.start(purpose, actor, () -> {
            Map<Wanted, float[]> all = new HashMap<>(known);
            byDimension.forEach((dimension, wanted) -> {
                var vectors = embedder.embed(wanted.stream().map(Wanted::text).toList(), dimension, purpose)
                        .iterator();
                wanted.forEach(one -> all.put(one, vectors.next()));
            });
            known = all;
            return this;
        });
    }
}
