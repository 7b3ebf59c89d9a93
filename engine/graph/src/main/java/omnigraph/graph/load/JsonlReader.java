package omnigraph.graph.load;

import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.Values;
import omnigraph.graph.write.InlineBlobs;
import omnigraph.storage.blob.BlobPack;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.json.JsonFactory;

/** Reads the records of a load. It uses Jackson 3, which alone can hand over a string without holding it whole. */
final class JsonlReader implements AutoCloseable {
    private static final int MAX_NESTING = 64;
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            // RecordLimit bounds strings, and lets the streamed ones pass.
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNestingDepth(MAX_NESTING)
                    .build())
            .build();

    private final Catalog catalog;
    private final BlobPack blobs;
    private final boolean partial;
    private final RecordLimit input;
    private final JsonParser parser;
    private final Map<String, RowBuilder> nodeBuilders = new HashMap<>();
    private final Map<String, RowBuilder> edgeBuilders = new HashMap<>();

    JsonlReader(InputStream source, Catalog catalog, BlobPack blobs, long recordMaxBytes, boolean partial) {
        this.partial = partial;
        this.catalog = catalog;
        this.blobs = blobs;
        this.input = new RecordLimit(source, recordMaxBytes);
        try {
            this.parser = JSON.createParser(ObjectReadContext.empty(), input);
        } catch (JacksonException failure) {
            throw unreadable(failure).at("line 1");
        }
    }

    /** Null at the end of the input. */
    @Nullable
    ParsedRow next() {
        int line = 0;
        try {
            input.counting(false);
            JsonToken first = parser.nextToken();
            if (first == null) {
                return null;
            }
            line = parser.currentTokenLocation().getLineNr();
            if (first != JsonToken.START_OBJECT) {
                throw GraphException.invalidInput("expected a JSON object; JSONL has one per line, and no outer array");
            }
            input.startRecord();
            return record(line);
        } catch (GraphException failure) {
            throw failure.at("line " + line);
        } catch (JacksonException failure) {
            throw unreadable(failure)
                    .at("line " + (line == 0 ? parser.currentLocation().getLineNr() : line));
        }
    }

    @Override
    public void close() {
        parser.close();
    }

    private ParsedRow record(int line) {
        RowBuilder row = null;
        String id = null;
        String from = null;
        String to = null;
        boolean hasData = false;
        List<Named> early = List.of();
        for (String field = parser.nextName(); field != null; field = parser.nextName()) {
            JsonToken value = parser.nextToken();
            switch (field) {
                case "type", "edge" -> {
                    if (row != null) {
                        throw GraphException.invalidInput("a record has only one of \"type\" and \"edge\", once");
                    }
                    row = builder(field.equals("edge"), text(field, null));
                    row.start();
                }
                case "id" -> id = value == JsonToken.VALUE_NULL ? id : text(field, id);
                case "from" -> from = text(field, from);
                case "to" -> to = text(field, to);
                case "data" -> {
                    if (hasData || value != JsonToken.START_OBJECT) {
                        throw GraphException.invalidInput("\"data\" must be one JSON object");
                    }
                    hasData = true;
                    if (row == null) {
                        early = untypedData();
                    } else {
                        data(row);
                    }
                }
                default ->
                    throw GraphException.invalidInput(
                            "unknown field %s; properties belong in \"data\"".formatted(Values.describe(field)));
            }
        }
        if (row == null) {
            throw GraphException.invalidInput("a record needs \"type\" or \"edge\"");
        }
        for (Named property : early) {
            set(row, row.claim(property.name), property.raw);
        }
        return row.finish(id, from, to, line);
    }

    private void data(RowBuilder row) {
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            int position = row.claim(name);
            if (parser.nextToken() == JsonToken.VALUE_STRING
                    && row.column(position).type() == Scalar.BLOB) {
                streamBlob(row, position);
            } else {
                set(row, position, raw());
            }
        }
    }

    /** For data that comes before its record names a type. */
    private List<Named> untypedData() {
        List<Named> data = new ArrayList<>();
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            parser.nextToken();
            data.add(new Named(name, raw()));
        }
        return data;
    }

    private void set(RowBuilder row, int position, @Nullable Object raw) {
        if (raw != null) {
            try {
                row.set(
                        position,
                        InlineBlobs.store(
                                Values.fromRecord(raw, row.column(position).type()), blobs));
            } catch (GraphException failure) {
                throw row.blame(position, failure);
            }
        }
    }

    private void streamBlob(RowBuilder row, int position) {
        input.counting(false);
        try {
            row.set(position, blobs.add(bytes -> {
                Base64Sink sink = new Base64Sink(bytes);
                parser.readString(sink);
                sink.close();
            }));
        } catch (GraphException failure) {
            throw row.blame(position, failure);
        }
        input.counting(true);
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

    private RowBuilder builder(boolean isEdge, String name) {
        Map<String, RowBuilder> builders = isEdge ? edgeBuilders : nodeBuilders;
        RowBuilder builder = builders.get(name);
        if (builder == null) {
            EntityType type = isEdge ? catalog.edge(name) : catalog.node(name);
            if (type == null) {
                throw GraphException.invalidInput(
                        "there is no %s type %s".formatted(isEdge ? "edge" : "node", Values.describe(name)));
            }
            builder = new RowBuilder(type, partial);
            builders.put(name, builder);
        }
        return builder;
    }

    private static GraphException unreadable(JacksonException failure) {
        String problem = failure instanceof JacksonIOException ? "cannot read the input: " : "not valid JSON: ";
        return new GraphException(ErrorCode.INVALID_INPUT, problem + failure.getOriginalMessage(), failure);
    }

    private record Named(String name, @Nullable Object raw) {}
}
