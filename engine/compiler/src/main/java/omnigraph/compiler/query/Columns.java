package omnigraph.compiler.query;

import static omnigraph.compiler.error.DiagnosticCode.BLOB_READ;
import static omnigraph.compiler.error.DiagnosticCode.EDGE_VARIABLE_MISUSED;
import static omnigraph.compiler.error.DiagnosticCode.UNKNOWN_TARGET_PROPERTY;
import static omnigraph.compiler.error.Suggestions.didYouMean;

import java.util.List;
import java.util.stream.Stream;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.EntityType.EdgeType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.error.DiagnosticCode;
import omnigraph.compiler.ir.Expr;
import omnigraph.compiler.ir.Variable;
import omnigraph.compiler.syntax.Name;
import omnigraph.compiler.syntax.Source;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;
import omnigraph.compiler.type.ValueType.EnumOf;

/** Resolves the names of properties and meta-fields. */
final class Columns {
    static final String TYPE_NAME = "@type";

    private Columns() {}

    /** {@code $variable.name}. With several edge types, each must have it. */
    static Expr read(Variable variable, Name name, DiagnosticCode ifUnknown, Source source) {
        if (name.is(TYPE_NAME) && Scope.isEdge(variable)) {
            return new Expr.TypeName(variable);
        }
        ValueType type =
                column(variable.types().getFirst(), name, ifUnknown, source).type();
        boolean nullable = false;
        for (EntityType member : variable.types()) {
            Property column = column(member, name, ifUnknown, source);
            nullable |= column.nullable();
            if (type instanceof EnumOf(List<String> some) && column.type() instanceof EnumOf(List<String> others)) {
                type = new EnumOf(Stream.concat(some.stream(), others.stream())
                        .distinct()
                        .sorted()
                        .toList());
            } else if (!type.equals(column.type())) {
                throw source.error(
                        EDGE_VARIABLE_MISUSED,
                        name.at(),
                        "`%s` is %s in %s, but %s in another of the edge types"
                                .formatted(name, column.type(), member.name(), type));
            }
        }
        if (type == Scalar.BLOB) {
            throw source.error(
                    BLOB_READ,
                    name.at(),
                    "a query cannot read the Blob `" + name + "`",
                    "fetch it by the entity's `@id`");
        }
        return new Expr.Field(variable, name.text(), type, nullable);
    }

    /** The {@code @id} of a variable. */
    static Expr id(Variable variable) {
        return new Expr.Field(variable, Property.ID.name(), Scalar.STRING, false);
    }

    /** A column as a write names it, where an edge's endpoints are {@code from} and {@code to}. */
    static Property ofTarget(EntityType type, Name name, Source source) {
        if (type instanceof EdgeType && (name.is("from") || name.is("to"))) {
            return name.is("from") ? Property.SOURCE : Property.TARGET;
        }
        return column(type, name, UNKNOWN_TARGET_PROPERTY, source);
    }

    /** The inverse of {@link #ofTarget}. */
    static String writtenName(Property column) {
        return column.equals(Property.SOURCE) ? "from" : column.equals(Property.TARGET) ? "to" : column.name();
    }

    private static Property column(EntityType type, Name name, DiagnosticCode ifUnknown, Source source) {
        Property column = type.column(name.text());
        if (column == null) {
            throw source.error(
                    ifUnknown,
                    name.at(),
                    type.name() + " has no property `" + name + "`",
                    didYouMean(name.text(), type.columns().stream().map(Property::name)));
        }
        return column;
    }
}
