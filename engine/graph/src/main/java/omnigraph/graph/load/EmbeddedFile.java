package omnigraph.graph.load;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.blob.BulkInput;
import omnigraph.graph.embed.EmbeddedProperty;
import omnigraph.graph.embed.Embedder;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;

/** JSONL with its {@code @embed} vectors filled, replaced or removed. It is made as it is read, a stretch at a time. */
public final class EmbeddedFile extends BulkInput {
    private static final int STRETCH_BYTES = 4 << 20;
    private static final int STRETCH_TEXTS = Embedder.BATCH_TEXTS * Embedder.PARALLEL_BATCHES;
    private static final String NOT_A_RECORD = "expected a JSON object; JSONL has one per line, and no outer array";

    public enum Job {
        FILL,
        REPLACE,
        REMOVE
    }

    /** {@code withoutText} counts the vectors that stay missing because their source is null or blank. */
    public record Counts(long records, long embedded, long removed, long withoutText) {}

    private record Wanted(LooseRecord record, String text) {}

    private final Input source;
    private final RecordLimit limit;
    private final JsonParser parser;
    private final VectorChoice choice;
    private final Job job;
    private final Embedder embedder;
    private final Map<EmbeddedProperty, List<Wanted>> wanted = new LinkedHashMap<>();
    private ByteArrayInputStream ready = new ByteArrayInputStream(new byte[0]);
    private long records;
    private long embedded;
    private long removed;
    private long withoutText;

    /** The caller closes {@code jsonl}. */
    public EmbeddedFile(InputStream jsonl, long recordMaxBytes, VectorChoice choice, Job job, Embedder embedder) {
        this.source = new Input(jsonl);
        this.limit = new RecordLimit(source, recordMaxBytes);
        this.parser = JsonRecords.JSON.createParser(ObjectReadContext.empty(), limit);
        this.choice = choice;
        this.job = job;
        this.embedder = embedder;
    }

    /** Of what has been read so far. */
    public Counts counts() {
        return new Counts(records, embedded, removed, withoutText);
    }

    @Override
    public int read(byte[] target, int from, int length) {
        if (ready.available() == 0) {
            ready = new ByteArrayInputStream(nextStretch());
        }
        return ready.read(target, from, length);
    }

    private byte[] nextStretch() {
        List<LooseRecord> stretch = new ArrayList<>();
        long lastByte = source.position() + STRETCH_BYTES;
        long lastText = embedded + STRETCH_TEXTS;
        int firstLine = line();
        for (LooseRecord next; source.position() < lastByte && embedded < lastText && (next = next()) != null; ) {
            stretch.add(next);
        }
        try {
            wanted.forEach(this::embed);
        } catch (GraphException failure) {
            throw failure.at("lines %d to %d".formatted(firstLine, line()));
        }
        wanted.clear();
        var bytes = new ByteArrayOutputStream();
        for (LooseRecord record : stretch) {
            try (JsonGenerator json = JsonRecords.JSON.createGenerator(ObjectWriteContext.empty(), bytes)) {
                record.write(json);
            }
            bytes.write('\n');
        }
        return bytes.toByteArray();
    }

    private @Nullable LooseRecord next() {
        int line = 0;
        try {
            JsonToken token = parser.nextToken();
            if (token == null) {
                return null;
            }
            line = parser.currentTokenLocation().getLineNr();
            if (token != JsonToken.START_OBJECT) {
                throw GraphException.invalidInput(NOT_A_RECORD);
            }
            limit.startRecord();
            var record = new LooseRecord(parser);
            limit.counting(false);
            records++;
            choice.of(record).forEach(property -> consider(record, property));
            return record;
        } catch (JacksonException failure) {
            throw line == 0
                    ? GraphException.invalidInput(NOT_A_RECORD).at("line " + line())
                    : JsonErrors.explain(failure, true).at("line " + line);
        } catch (GraphException failure) {
            throw failure.at("line " + (line == 0 ? line() : line));
        }
    }

    private void consider(LooseRecord record, EmbeddedProperty property) {
        boolean hasVector = record.has(property.vector().name());
        if (job == Job.REMOVE) {
            record.remove(property.vector().name());
            removed += hasVector ? 1 : 0;
        } else if (job == Job.REPLACE || !hasVector) {
            String text =
                    EmbeddedProperty.textOf(record.string(property.source().name()));
            if (text != null) {
                wanted.computeIfAbsent(property, _ -> new ArrayList<>()).add(new Wanted(record, text));
                embedded++;
            } else if (!hasVector) {
                withoutText++;
            }
        }
    }

    private void embed(EmbeddedProperty property, List<Wanted> all) {
        var vectors = property.embed(all.stream().map(Wanted::text).toList(), embedder)
                .iterator();
        all.forEach(one -> one.record.set(property.vector().name(), vectors.next()));
    }

    private int line() {
        return parser.currentLocation().getLineNr();
    }
}
