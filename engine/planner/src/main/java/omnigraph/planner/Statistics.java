package omnigraph.planner;

import java.util.List;
import java.util.OptionalDouble;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;

/** What the planner may know of the data. */
public interface Statistics {
    long rows(EntityType type);

    /** About how many different keys an index holds. Asked only of a declared {@code @index} on scalars. */
    OptionalDouble distinctKeys(EntityType type, List<Property> columns);
}
