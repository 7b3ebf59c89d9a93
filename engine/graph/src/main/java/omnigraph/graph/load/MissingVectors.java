package omnigraph.graph.load;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.ObjIntConsumer;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.embed.EmbeddedProperty;
import omnigraph.graph.embed.Embedder;
import omnigraph.storage.column.Column;
import omnigraph.storage.store.Concurrently;
import org.jspecify.annotations.Nullable;

/**
 * Embeds what records lack on their way to be staged, and keeps the order of each type's. A vector may be a thousand times
 * the size of its record, so records pass in slices, and only a few slices are under way.
 */
final class MissingVectors implements AutoCloseable {
    private final Embedder embedder;
    private final String unit;

    /** Takes records, and the number of lines before their batch. */
    private final ObjIntConsumer<ParsedRows> sink;

    private final Queue<Slice> pending = new ArrayDeque<>();

    private record Slice(CompletableFuture<ParsedRows> filled, int linesBefore) {}

    MissingVectors(Embedder embedder, String unit, ObjIntConsumer<ParsedRows> sink) {
        this.unit = unit;
        this.embedder = embedder;
        this.sink = sink;
    }

    void add(ParsedRows rows, int linesBefore) {
        List<EmbeddedProperty> properties = embedder.isConfigured() ? EmbeddedProperty.of(rows.type()) : List.of();
        if (properties.isEmpty()) {
            sink.accept(rows, linesBefore);
            return;
        }
        for (int from = 0, to; from < rows.size(); from = to) {
            to = endOfSlice(rows, from, properties);
            if (pending.size() == Embedder.PARALLEL_BATCHES) {
                passOldest();
            }
            ParsedRows slice = rows.slice(from, to);
            pending.add(new Slice(Embedder.inBackground(() -> fill(slice, properties, linesBefore)), linesBefore));
        }
    }

    void drain() {
        while (!pending.isEmpty()) {
            passOldest();
        }
    }

    /** Ends the calls of a load that has failed. */
    @Override
    public void close() {
        pending.forEach(slice -> slice.filled.cancel(true));
    }

    private void passOldest() {
        Slice oldest = pending.remove();
        sink.accept(Concurrently.await(oldest.filled), oldest.linesBefore);
    }

    private static int endOfSlice(ParsedRows rows, int from, List<EmbeddedProperty> properties) {
        int to = from;
        for (int lacking = 0; to < rows.size() && lacking < Embedder.BATCH_TEXTS; to++) {
            int record = to;
            lacking += properties.stream().anyMatch(property -> textToEmbed(rows, record, property) != null) ? 1 : 0;
        }
        return to;
    }

    private ParsedRows fill(ParsedRows rows, List<EmbeddedProperty> properties, int linesBefore) {
        try {
            properties.forEach(property -> rows.columns().set(property.vectorAt(), filled(rows, property)));
            return rows;
        } catch (GraphException failure) {
            int first = linesBefore + rows.lines().getInt(0);
            int last = linesBefore + rows.lines().getInt(rows.size() - 1);
            throw failure.at(first == last ? unit + " " + first : "%ss %d to %d".formatted(unit, first, last));
        }
    }

    private Column filled(ParsedRows rows, EmbeddedProperty property) {
        List<String> texts = new ArrayList<>();
        for (int record = 0; record < rows.size(); record++) {
            String text = textToEmbed(rows, record, property);
            if (text != null) {
                texts.add(text);
            }
        }
        Iterator<float[]> vectors = property.embed(texts, embedder).iterator();
        Column given = rows.columns().get(property.vectorAt());
        Column filled = Column.of(given.type(), rows.size());
        for (int record = 0; record < rows.size(); record++) {
            filled.add(textToEmbed(rows, record, property) == null ? given.get(record) : vectors.next());
        }
        return filled;
    }

    private static @Nullable String textToEmbed(ParsedRows rows, int record, EmbeddedProperty property) {
        return rows.columns().get(property.vectorAt()).isNull(record)
                ? EmbeddedProperty.textOf(
                        rows.columns().get(property.sourceAt()).get(record))
                : null;
    }
}
