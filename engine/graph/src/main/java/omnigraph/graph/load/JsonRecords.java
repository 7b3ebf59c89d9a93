package omnigraph.graph.load;

import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.BlobValue;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;
import omnigraph.compiler.type.Values;
import omnigraph.graph.write.BlobIntake;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** Parses JSON records. It uses Jackson 3, which alone can hand over a string without holding it whole. */
final class JsonRecords implements AutoCloseable {
    private static final int MAX_NESTING = 64;
    static final JsonFactory JSON = JsonFactory.builder()
            .disable(TokenStreamFactory.Feature.CHARSET_DETECTION)
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            // Python writes NaN. It is refused as a value, not as syntax, so that the error names its property.
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            // RecordLimit bounds strings, and lets the streamed ones pass.
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNestingDepth(MAX_NESTING)
                    .build())
            .build();

    private final Catalog catalog;

    /** Shared by the parsers of a load, which lock it. */
    private final BlobIntake blobs;

    private final RecordLimit input;
    private final JsonParser parser;

    // Of the current batch, by name.
    private final Map<String, RowBuilder> nodeBuilders = new HashMap<>();
    private final Map<String, RowBuilder> edgeBuilders = new HashMap<>();

    private record Named(String name, @Nullable Object raw) {}

    JsonRecords(InputStream source, Catalog catalog, BlobIntake blobs, long recordMaxBytes) {
        this.catalog = catalog;
        this.blobs = blobs;
        this.input = new RecordLimit(source, recordMaxBytes);
        this.parser = JSON.createParser(ObjectReadContext.empty(), input);
    }

    /** Reads up to the end, the first bad record, or the first record after which the batch {@code hasRoom} no more. */
    void readInto(Batch batch, BooleanSupplier hasRoom) {
        nodeBuilders.clear();
        edgeBuilders.clear();
        int linesBefore = parser.currentLocation().getLineNr() - 1;
        int line = 0;
        try {
            for (; hasRoom.getAsBoolean() && parser.nextToken() != null; line = 0) {
                line = parser.currentTokenLocation().getLineNr() - linesBefore;
                record(batch, line);
            }
            batch.endAt(parser.currentLocation().getLineNr() - linesBefore);
        } catch (GraphException | JacksonException failure) {
            batch.failAt(
                    line == 0 ? parser.currentLocation().getLineNr() - linesBefore : line,
                    failure instanceof JacksonException json
                            ? JsonErrors.explain(json, line != 0)
                            : (GraphException) failure);
        }
    }

    /** How many bytes were read from the source but lie after the last record. */
    int unparsedBytes() {
        return parser.releaseBuffered(OutputStream.nullOutputStream());
    }

    @Override
    public void close() {
        parser.close();
    }

    private void record(Batch batch, int line) {
        if (parser.currentToken() != JsonToken.START_OBJECT) {
            throw GraphException.invalidInput(
                    "expected a JSON object; JSONL has one per line, and no outer array. " + JsonErrors.IF_CSV);
        }
        input.startRecord();
        RowBuilder row = null;
        String id = null;
        String from = null;
        String to = null;
        // Only data that comes before its record names a type waits here.
        List<Named> data = null;
        List<Named> mediaTypes = null;
        for (String field = parser.nextName(); field != null; field = parser.nextName()) {
            JsonToken value = parser.nextToken();
            switch (field) {
                case "type", "edge" -> {
                    if (row != null) {
                        throw GraphException.invalidInput("a record has only one of \"type\" and \"edge\", once");
                    }
                    row = builder(batch, field.equals("edge"), text(field, null));
                    row.start();
                }
                case "id" -> id = value == JsonToken.VALUE_NULL ? id : text(field, id);
                case "from" -> from = text(field, from);
                case "to" -> to = text(field, to);
                case "data" -> {
                    requireOneObject(field, data);
                    data = row == null ? members() : setAll(row);
                }
                case "media_types" -> {
                    requireOneObject(field, mediaTypes);
                    mediaTypes = members();
                }
                default ->
                    throw GraphException.invalidInput(
                            "unknown field %s; properties belong in \"data\"".formatted(Values.describe(field)));
            }
        }
        input.counting(false);
        if (row == null) {
            throw GraphException.invalidInput("a record needs \"type\" or \"edge\"");
        }
        if (data != null) {
            for (Named property : data) {
                set(row, row.claim(property.name), property.raw);
            }
        }
        if (mediaTypes != null) {
            for (Named entry : mediaTypes) {
                row.setMediaType(entry.name, entry.raw);
            }
        }
        row.finish(id, from, to, line);
    }

    /** Gives the members that are still to be set, which is none. */
    private List<Named> setAll(RowBuilder row) {
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            int position = row.claim(name);
            JsonToken token = parser.nextToken();
            ValueType type = row.column(position).type();
            if (token == JsonToken.VALUE_STRING && type == Scalar.BLOB) {
                streamBlob(row, position);
            } else if (token == JsonToken.START_ARRAY && type instanceof ValueType.VectorOf(int dimension)) {
                readVector(row, position, dimension);
            } else {
                set(row, position, raw());
            }
        }
        return List.of();
    }

    private List<Named> members() {
        List<Named> members = new ArrayList<>();
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            parser.nextToken();
            members.add(new Named(name, raw()));
        }
        return members;
    }

    private void set(RowBuilder row, int position, @Nullable Object raw) {
        if (raw == null) {
            return;
        }
        try {
            Object value = Values.fromRecord(raw, row.column(position).type());
            if (value instanceof BlobValue) {
                synchronized (blobs) {
                    value = blobs.store(value);
                }
            }
            row.set(position, value);
        } catch (GraphException failure) {
            throw row.blame(position, failure);
        }
    }

    private void streamBlob(RowBuilder row, int position) {
        input.counting(false);
        try {
            synchronized (blobs) {
                BlobText text = new BlobText(blobs);
                parser.readString(text);
                row.set(position, text.finish());
            }
        } catch (GraphException failure) {
            throw row.blame(position, failure);
        }
        input.counting(true);
    }

    private void readVector(RowBuilder row, int position, int dimension) {
        float[] vector = new float[dimension];
        int size = 0;
        for (JsonToken token = parser.nextToken(); token != JsonToken.END_ARRAY; token = parser.nextToken()) {
            if (!token.isNumeric()) {
                throw row.blame(position, GraphException.invalidInput("expected F32, found " + Values.describe(raw())));
            }
            if (size == vector.length) {
                vector = Arrays.copyOf(vector, 2 * size);
            }
            vector[size++] = parser.getFloatValue();
        }
        set(row, position, size == vector.length ? vector : Arrays.copyOf(vector, size));
    }

    /** The current value, as {@link Values} takes it. */
    private @Nullable Object raw() {
        return switch (parser.currentToken()) {
            case VALUE_STRING -> parser.getString();
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> parser.getNumberValue();
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            case VALUE_NULL -> null;
            case START_ARRAY -> {
                List<@Nullable Object> elements = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    elements.add(raw());
                }
                yield elements;
            }
            default -> {
                // No type holds an object, so its contents make no difference to the refusal.
                parser.skipChildren();
                yield Map.of();
            }
        };
    }

    private void requireOneObject(String field, @Nullable List<Named> earlier) {
        if (earlier != null || parser.currentToken() != JsonToken.START_OBJECT) {
            throw GraphException.invalidInput("\"%s\" must be one JSON object".formatted(field));
        }
    }

    private String text(String field, @Nullable String earlier) {
        if (earlier != null) {
            throw GraphException.invalidInput("\"%s\" is given twice".formatted(field));
        }
        if (parser.currentToken() != JsonToken.VALUE_STRING) {
            throw GraphException.invalidInput(
                    "\"%s\" must be a string, not %s".formatted(field, Values.describe(raw())));
        }
        return parser.getString();
    }

    private RowBuilder builder(Batch batch, boolean isEdge, String name) {
        Map<String, RowBuilder> builders = isEdge ? edgeBuilders : nodeBuilders;
        RowBuilder builder = builders.get(name);
        if (builder == null) {
            EntityType type = isEdge ? catalog.edge(name) : catalog.node(name);
            if (type == null) {
                throw GraphException.invalidInput(
                        "there is no %s type %s".formatted(isEdge ? "edge" : "node", Values.describe(name)));
            }
            builder = batch.builder(type);
            builders.put(name, builder);
        }
        return builder;
    }
}
