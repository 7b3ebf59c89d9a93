package omnigraph.compiler.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A node type or an edge type. */
public sealed interface EntityType {
    int id();

    String name();

    /** The system columns, then the declared properties. A row holds its values in this order. */
    List<Property> columns();

    Constraints constraints();

    List<Annotation> annotations();

    /** "node" or "edge". */
    String kind();

    /** The declared properties. */
    List<Property> properties();

    /** The column of this name, which for a system column starts with {@code @}. */
    default @Nullable Property column(String name) {
        for (Property column : columns()) {
            if (column.name().equals(name)) {
                return column;
            }
        }
        return null;
    }

    /** Where a row of this type holds {@code column}. */
    default int position(Property column) {
        List<Property> columns = columns();
        for (int position = 0; position < columns.size(); position++) {
            if (columns.get(position).id() == column.id()) {
                return position;
            }
        }
        throw new IllegalArgumentException(name() + " has no column " + column.name());
    }

    /** Its first column is {@link Property#ID}. */
    record NodeType(
            int id,
            String name,
            List<Property> columns,
            Constraints constraints,
            List<String> interfaces,
            List<Annotation> annotations)
            implements EntityType {

        @Override
        public String kind() {
            return "node";
        }

        @Override
        public List<Property> properties() {
            return columns.subList(1, columns.size());
        }
    }

    /** Its first columns are {@link Property#ID}, {@link Property#SOURCE} and {@link Property#TARGET}. */
    record EdgeType(
            int id,
            String name,
            NodeType source,
            NodeType target,
            Cardinality cardinality,
            List<Property> columns,
            Constraints constraints,
            List<Annotation> annotations)
            implements EntityType {

        @Override
        public String kind() {
            return "edge";
        }

        @Override
        public List<Property> properties() {
            return columns.subList(3, columns.size());
        }
    }
}
