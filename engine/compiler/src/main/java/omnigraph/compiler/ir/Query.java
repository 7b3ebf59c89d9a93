package omnigraph.compiler.ir;

import java.util.List;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;

/** A checked query, valid for the catalog that it was compiled against. */
public sealed interface Query {
    String name();

    List<Expr.Parameter> parameters();

    /** {@code variables} and {@code slots} count the ids that the relation uses. */
    record Read(
            String name, List<Expr.Parameter> parameters, Relation rows, List<Output> outputs, int variables, int slots)
            implements Query {}

    /** Its writes run in order, and each sees the effects of those before it. */
    record Mutation(String name, List<Expr.Parameter> parameters, List<Write> writes) implements Query {}

    /** A column of a result. */
    sealed interface Output {
        String name();

        record Value(String name, Expr value) implements Output {}

        /** An object of the node's id and every property that is not a Blob or a vector. */
        record Node(String name, Variable node) implements Output {}
    }

    /** In an update or a delete, {@code rows} binds only {@code target}, whose id is 0. */
    sealed interface Write {
        /** Replaces the entity that has the same key, if the type has a key. */
        record Insert(EntityType type, List<Assignment> assignments) implements Write {}

        record Update(Relation rows, Variable target, List<Assignment> assignments) implements Write {}

        record Delete(Relation rows, Variable target) implements Write {}
    }

    /** {@code value} names no variable, and gives a stored value of the column's type, or null. */
    record Assignment(Property column, Expr value) {}
}
