package omnigraph.graph.load;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Values;

/** What the columns of a type are called in a table outside the graph. */
public final class ColumnNames {
    static final int NOWHERE = -1;
    static final int SOURCE = 1;
    static final int TARGET = 2;

    /** Of the system columns, in their order. A declared property of the same name comes first. */
    private static final List<String> SYSTEM_NAMES = List.of("id", "from", "to");

    private ColumnNames() {}

    public static String name(EntityType type, int position) {
        Property column = type.columns().get(position);
        return column.isSystem() && type.column(SYSTEM_NAMES.get(position)) == null
                ? SYSTEM_NAMES.get(position)
                : column.name();
    }

    /** The position of the column. {@code advice} ends the message if there is none. */
    public static int require(EntityType type, String name, String advice) {
        int position = find(type, name);
        if (position == NOWHERE) {
            List<String> known = IntStream.range(0, type.columns().size())
                    .mapToObj(i -> name(type, i))
                    .toList();
            throw GraphException.invalidInput("%s has no property %s (it takes %s)%s"
                    .formatted(type.name(), Values.describe(name), String.join(", ", known), advice));
        }
        return position;
    }

    /** By the exact name, or else by the only one that differs just in case, spaces, hyphens and underscores. */
    static int find(EntityType type, String name) {
        Property exact = type.column(name.strip());
        if (exact != null) {
            return type.position(exact);
        }
        String wanted = plain(name);
        int[] alike = IntStream.range(0, type.columns().size())
                .filter(position -> plain(name(type, position)).equals(wanted))
                .toArray();
        return alike.length == 1 ? alike[0] : NOWHERE;
    }

    /** Fails if a column is given twice, or an edge lacks an end. A negative position is no column's. */
    static void checkLoadable(EntityType type, int[] positions) {
        boolean[] taken = new boolean[type.columns().size()];
        for (int position : positions) {
            if (position >= 0) {
                if (taken[position]) {
                    throw GraphException.invalidInput("two columns give '%s'".formatted(name(type, position)));
                }
                taken[position] = true;
            }
        }
        if (type instanceof EntityType.EdgeType && !(taken[SOURCE] && taken[TARGET])) {
            throw GraphException.invalidInput("an edge needs the columns from and to");
        }
    }

    private static String plain(String name) {
        return name.replaceAll("[\\h\\v_-]", "").toLowerCase(Locale.ROOT);
    }
}
