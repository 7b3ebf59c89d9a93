package omnigraph.graph.load;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import omnigraph.compiler.catalog.EntityIds;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.EntityType.EdgeType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.catalog.ValueRules;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.BlobValue;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.Values;
import omnigraph.graph.blob.MediaTypes;
import omnigraph.graph.embed.EmbeddedProperty;
import org.jspecify.annotations.Nullable;

/** Makes the rows of one type from named values, one row at a time. */
final class RowBuilder {
    /** Where {@code id} goes if the type declares no such property: it is then the entity's own id. */
    private static final int ID = 0;

    private final EntityType type;
    private final Map<String, Integer> positions = new HashMap<>();
    private final boolean partial;
    private final List<EmbeddedProperty> embedded;
    private final Supplier<String> newIds;
    private final ParsedRows rows;

    // Of the current row, by position.
    private final @Nullable Object[] row;
    private final boolean[] given;
    private final IntPredicate mustHaveValue;

    RowBuilder(EntityType type, Omissions omissions, Supplier<String> newIds, int expectedRows) {
        this.type = type;
        this.partial = omissions.stored();
        this.embedded = omissions.embedded() ? EmbeddedProperty.of(type) : List.of();
        this.newIds = newIds;
        rows = new ParsedRows(type, expectedRows);
        row = new Object[type.columns().size()];
        given = new boolean[row.length];
        mustHaveValue = position -> (!partial || given[position]) && !willBeEmbedded(position);
        positions.put("id", ID);
        for (int position = row.length - type.properties().size(); position < row.length; position++) {
            positions.put(column(position).name(), position);
        }
    }

    ParsedRows rows() {
        return rows;
    }

    void start() {
        Arrays.fill(row, null);
        Arrays.fill(given, false);
    }

    /** The position of a property, which each row may give once. */
    int claim(String name) {
        Integer position = positions.get(name);
        if (position == null) {
            throw GraphException.invalidInput("%s has no property %s".formatted(type.name(), Values.describe(name)));
        }
        if (given[position]) {
            throw GraphException.invalidInput("property '%s' is given twice".formatted(name));
        }
        given[position] = true;
        return position;
    }

    Property column(int position) {
        return type.columns().get(position);
    }

    void set(int position, @Nullable Object stored) {
        row[position] = stored;
        given[position] = true;
    }

    /** For a Blob that is already set. */
    void setMediaType(String name, @Nullable Object raw) {
        int position = positions.getOrDefault(name, ID);
        if (row[position] instanceof BlobValue.External) {
            throw blame(position, GraphException.invalidInput("a reference has no media type; its source gives one"));
        }
        if (!(row[position] instanceof BlobValue.Managed blob) || blob.mediaType() != null) {
            throw GraphException.invalidInput(
                    "\"media_types\" may name each Blob in \"data\" once, and so not " + Values.describe(name));
        }
        try {
            if (!(raw instanceof String mediaType)) {
                throw GraphException.invalidInput("a media type is a string, not " + Values.describe(raw));
            }
            MediaTypes.check(mediaType);
            row[position] =
                    new BlobValue.Managed(blob.object(), blob.offset(), blob.length(), blob.sha256(), mediaType);
        } catch (GraphException failure) {
            throw blame(position, failure);
        }
    }

    /** Names the property in a failure to read its value. */
    GraphException blame(int position, GraphException failure) {
        return failure.at(
                type.name() + "." + (position == ID ? "id" : column(position).name()));
    }

    void finish(@Nullable String id, @Nullable String from, @Nullable String to, int line) {
        if (type instanceof EdgeType edge) {
            if (from == null || to == null) {
                throw GraphException.invalidInput("an edge needs \"from\" and \"to\"");
            }
            row[edge.position(Property.SOURCE)] = EntityIds.canonical(edge.source(), checked(from));
            row[edge.position(Property.TARGET)] = EntityIds.canonical(edge.target(), checked(to));
        } else if (from != null || to != null) {
            throw GraphException.invalidInput("a node has no \"from\" or \"to\"; its properties belong in \"data\"");
        }
        for (EmbeddedProperty property : embedded) {
            // An upsert must not keep the vector of a text that it replaces.
            given[property.vectorAt()] |= given[property.sourceAt()];
        }
        ValueRules.check(type, row, mustHaveValue);

        String inData = (String) row[ID];
        if (id != null && inData != null && !id.equals(inData)) {
            throw GraphException.invalidInput(
                    "id is %s, but data.id is %s".formatted(Values.describe(id), Values.describe(inData)));
        }
        String chosen = id == null ? inData : checked(id);
        if (!type.constraints().key().isEmpty()) {
            row[ID] = derivedId(chosen);
        } else if (chosen != null) {
            row[ID] = chosen;
        } else {
            row[ID] = newIds.get();
            rows.generatedIds().set(rows.size());
        }
        append(line);
    }

    private boolean willBeEmbedded(int position) {
        return embedded.stream()
                .anyMatch(property ->
                        property.vectorAt() == position && EmbeddedProperty.textOf(row[property.sourceAt()]) != null);
    }

    private void append(int line) {
        for (int position = 0; position < row.length; position++) {
            rows.columns().get(position).add(row[position]);
            if (partial && given[position] && row[position] == null) {
                rows.givenNulls().add(rows.size());
                rows.givenNulls().add(position);
            }
        }
        rows.lines().add(line);
    }

    private String derivedId(@Nullable String chosen) {
        String derived = EntityIds.derive(type, row);
        if (chosen != null && !chosen.equals(derived) && !EntityIds.isSpellingOf(type, row, chosen)) {
            throw GraphException.invalidInput("id is %s, but the @key of %s makes it %s"
                    .formatted(Values.describe(chosen), type.name(), Values.describe(derived)));
        }
        return derived;
    }

    private static String checked(String id) {
        return (String) Values.fromRecord(id, Scalar.STRING);
    }
}
