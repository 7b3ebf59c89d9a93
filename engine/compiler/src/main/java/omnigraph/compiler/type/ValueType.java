package omnigraph.compiler.type;

import java.util.List;

/** A type, without its nullability. {@code toString} spells it as a schema does. */
public sealed interface ValueType permits Scalar, ValueType.EnumOf, ValueType.ListOf, ValueType.VectorOf {

    /** Whether values of this type have an order and can be keys. Lists, vectors and Blobs do not. */
    default boolean isComparable() {
        return this instanceof EnumOf || (this instanceof Scalar && this != Scalar.BLOB);
    }

    /** Whether this is String or an enum. */
    default boolean isText() {
        return this instanceof EnumOf || this == Scalar.STRING;
    }

    /** A String confined to {@code values}, which are sorted. */
    record EnumOf(List<String> values) implements ValueType {
        @Override
        public String toString() {
            return "enum(" + String.join(", ", values) + ")";
        }
    }

    record ListOf(Scalar element) implements ValueType {
        @Override
        public String toString() {
            return "[" + element + "]";
        }
    }

    record VectorOf(int dimension) implements ValueType {
        @Override
        public String toString() {
            return "Vector(" + dimension + ")";
        }
    }
}
