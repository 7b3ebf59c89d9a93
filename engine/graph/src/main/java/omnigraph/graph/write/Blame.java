package omnigraph.graph.write;

import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Values;
import omnigraph.graph.table.TableReader;

/** Hears of each entity that breaks a rule, and may know where it came from, such as the line of a file. */
public interface Blame {
    Blame NOBODY = (failure, _, _) -> failure;

    enum Rule {
        VALUE,
        UNIQUE,
        ENDS,
        CARDINALITY
    }

    /** The failure, with the origin of this entity if it is known. */
    GraphException locate(GraphException failure, EntityType type, String id);

    /** Ends the write. If it returns instead, the check goes on to the next entity. */
    default void reject(Rule rule, GraphException failure, EntityType type, String id) {
        throw locate(failure, type, id);
    }

    /** The same for a row that has this problem. */
    default void reject(Rule rule, TableReader rows, int row, String problem) {
        reject(
                rule,
                new GraphException(ErrorCode.CONSTRAINT_VIOLATED, describe(rows, row) + " " + problem),
                rows.table().type(),
                rows.id(row));
    }

    /** An edge goes by its ends, since its id is usually generated and tells its author nothing. */
    static String describe(TableReader rows, int row) {
        EntityType type = rows.table().type();
        return type instanceof EntityType.NodeType
                ? type.name() + " " + Values.describe(rows.id(row))
                : "%s edge %s -> %s"
                        .formatted(
                                type.name(),
                                Values.describe(rows.value(Property.SOURCE, row)),
                                Values.describe(rows.value(Property.TARGET, row)));
    }
}
