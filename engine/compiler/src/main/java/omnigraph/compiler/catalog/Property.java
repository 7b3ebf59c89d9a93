package omnigraph.compiler.catalog;

import java.util.List;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;

/** A column of a type: a declared property, or one of the three that the engine keeps for itself. */
public record Property(int id, String name, ValueType type, boolean nullable, List<Annotation> annotations) {
    public static final Property ID = system(1, "@id");
    public static final Property SOURCE = system(2, "@src");
    public static final Property TARGET = system(3, "@dst");

    /** Ids below this one are reserved for system columns. */
    public static final int FIRST_DECLARED_ID = 16;

    private static Property system(int id, String name) {
        return new Property(id, name, Scalar.STRING, false, List.of());
    }

    /** The type as a schema spells it, with {@code ?} if it is nullable. */
    public String spelledType() {
        return type + (nullable ? "?" : "");
    }

    public boolean isSystem() {
        return id < FIRST_DECLARED_ID;
    }
}
