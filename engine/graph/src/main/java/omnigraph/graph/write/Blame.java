package omnigraph.graph.write;

import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Values;
import omnigraph.graph.table.TableReader;

/** Knows where the entities of a write came from, such as the lines of a file. */
public interface Blame {
    Blame NOBODY = (failure, _, _) -> failure;

    /** The failure, with the origin of this entity if it is known. */
    GraphException locate(GraphException failure, EntityType type, String id);

    /** The failure of a row that has this problem. */
    default GraphException violation(TableReader rows, int row, String problem) {
        return locate(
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
