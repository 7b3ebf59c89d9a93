package omnigraph.planner;

import java.util.List;
import java.util.stream.Stream;
import omnigraph.compiler.catalog.Constraints;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;

/** The column lists by which a type can be searched. */
final class Indexes {
    private Indexes() {}

    /** Those that name at most one entity come first. */
    static Stream<List<Property>> of(EntityType type) {
        Stream<List<Property>> ends =
                type.columns().stream().filter(Property::isSystem).skip(1).map(List::of);
        return Stream.concat(Stream.concat(unique(type), type.constraints().indexes().stream()), ends);
    }

    static boolean isUnique(EntityType type, List<Property> columns) {
        return unique(type).anyMatch(columns::equals);
    }

    /** The part of the schema that makes these columns, or a list that starts with them, searchable. */
    static String origin(EntityType type, List<Property> columns) {
        Constraints constraints = type.constraints();
        List<Property> index = of(type).filter(columns::equals)
                .findFirst()
                .or(() -> of(type).filter(other -> other.getFirst().equals(columns.getFirst()))
                        .findFirst())
                .orElseThrow();
        String names = Spelling.list(index, Property::name);
        if (index.equals(constraints.key())) {
            return "@key(" + names + ")";
        }
        if (constraints.uniques().contains(index)) {
            return "@unique(" + names + ")";
        }
        return constraints.indexes().contains(index) ? "@index(" + names + ")" : names;
    }

    private static Stream<List<Property>> unique(EntityType type) {
        Constraints constraints = type.constraints();
        return Stream.concat(Stream.of(List.of(Property.ID), constraints.key()), constraints.uniques().stream())
                .filter(columns -> !columns.isEmpty());
    }
}
