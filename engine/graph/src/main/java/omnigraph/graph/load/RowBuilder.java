package omnigraph.graph.load;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.HashMap;
import java.util.Map;
import omnigraph.compiler.catalog.EntityIds;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.EntityType.EdgeType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.catalog.ValueRules;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.Values;
import omnigraph.graph.write.NewIds;
import org.jspecify.annotations.Nullable;

/** Makes the rows of one type from named values, one row at a time. */
final class RowBuilder {
    /** Where {@code id} goes if the type declares no such property: it is then the entity's own id. */
    private static final int ID = 0;

    private final EntityType type;
    private final Map<String, Integer> positions = new HashMap<>();
    private final long[] givenInRow;
    private final boolean partial;
    private long rowNumber;
    private @Nullable Object[] row = new Object[0];

    /** If {@code partial}, a row may leave out required properties. */
    RowBuilder(EntityType type, boolean partial) {
        this.partial = partial;
        this.type = type;
        this.givenInRow = new long[type.columns().size()];
        positions.put("id", ID);
        type.properties().forEach(property -> positions.put(property.name(), type.position(property)));
    }

    void start() {
        rowNumber++;
        row = new Object[givenInRow.length];
    }

    /** The position of a property, which each row may give once. */
    int claim(String name) {
        Integer position = positions.get(name);
        if (position == null) {
            throw GraphException.invalidInput("%s has no property %s".formatted(type.name(), Values.describe(name)));
        }
        if (givenInRow[position] == rowNumber) {
            throw GraphException.invalidInput("property '%s' is given twice".formatted(name));
        }
        givenInRow[position] = rowNumber;
        return position;
    }

    Property column(int position) {
        return type.columns().get(position);
    }

    void set(int position, @Nullable Object stored) {
        row[position] = stored;
    }

    /** Names the property in a failure to read its value. */
    GraphException blame(int position, GraphException failure) {
        return failure.at(
                type.name() + "." + (position == ID ? "id" : column(position).name()));
    }

    ParsedRow finish(@Nullable String id, @Nullable String from, @Nullable String to, int line) {
        if (type instanceof EdgeType edge) {
            if (from == null || to == null) {
                throw GraphException.invalidInput("an edge needs \"from\" and \"to\"");
            }
            row[edge.position(Property.SOURCE)] = EntityIds.canonical(edge.source(), checked(from));
            row[edge.position(Property.TARGET)] = EntityIds.canonical(edge.target(), checked(to));
        } else if (from != null || to != null) {
            throw GraphException.invalidInput("a node has no \"from\" or \"to\"; its properties belong in \"data\"");
        }
        IntList givenNulls = partial ? givenNulls() : IntList.of();
        ValueRules.check(type, row, position -> !partial || givenNulls.contains(position));

        String inData = (String) row[ID];
        if (id != null && inData != null && !id.equals(inData)) {
            throw GraphException.invalidInput(
                    "id is %s, but data.id is %s".formatted(Values.describe(id), Values.describe(inData)));
        }
        String given = id == null ? inData : checked(id);
        boolean keyed = !type.constraints().key().isEmpty();
        row[ID] = keyed ? derivedId(given) : given == null ? NewIds.next() : given;
        return new ParsedRow(type, row, !keyed && given == null, givenNulls, line);
    }

    private IntList givenNulls() {
        IntList positions = new IntArrayList(0);
        for (int position = ID + 1; position < row.length; position++) {
            if (row[position] == null && givenInRow[position] == rowNumber) {
                positions.add(position);
            }
        }
        return positions;
    }

    private String derivedId(@Nullable String given) {
        String derived = EntityIds.derive(type, row);
        if (given != null && !given.equals(derived) && !EntityIds.isSpellingOf(type, row, given)) {
            throw GraphException.invalidInput("id is %s, but the @key of %s makes it %s"
                    .formatted(Values.describe(given), type.name(), Values.describe(derived)));
        }
        return derived;
    }

    private static String checked(String id) {
        return (String) Values.fromRecord(id, Scalar.STRING);
    }
}
