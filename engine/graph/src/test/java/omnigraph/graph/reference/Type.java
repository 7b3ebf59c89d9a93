package omnigraph.graph.reference;

import java.util.List;

/**
 * The type of a property or a parameter. An enum is a String with {@code choices}; a vector is a list of F32 with a
 * {@code dimension}.
 */
record Type(Scalar scalar, boolean list, boolean nullable, List<String> choices, int dimension) {
    enum Scalar {
        String,
        Bool,
        I32,
        I64,
        U32,
        U64,
        F32,
        F64,
        Date,
        DateTime,
        Blob;

        static final List<Scalar> NUMBERS = List.of(I32, I64, U32, U64, F32, F64);
    }

    static Type of(Scalar scalar) {
        return new Type(scalar, false, false, List.of(), 0);
    }

    static Type parse(Tokens tokens) {
        Type type;
        if (tokens.accept("enum", "(")) {
            type = new Type(Scalar.String, false, false, tokens.until(")", tokens::next), 0);
        } else if (tokens.accept("Vector", "(")) {
            type = new Type(Scalar.F32, true, false, List.of(), Integer.parseInt(tokens.next()));
            tokens.expect(")");
        } else if (tokens.accept("[")) {
            type = parse(tokens).asList();
            tokens.expect("]");
        } else {
            type = of(Scalar.valueOf(tokens.next()));
        }
        return type.withNullable(tokens.accept("?"));
    }

    Type asList() {
        return new Type(scalar, true, nullable, List.of(), 0);
    }

    Type withNullable(boolean allowed) {
        return new Type(scalar, list, allowed, choices, dimension);
    }

    boolean isNumber() {
        return !list && Scalar.NUMBERS.contains(scalar);
    }

    boolean isComparable() {
        return !list && scalar != Scalar.Blob;
    }

    boolean isBlobOrVector() {
        return scalar == Scalar.Blob || dimension > 0;
    }

    @Override
    public String toString() {
        String text = list ? "[" + scalar + "]" : scalar.name();
        if (dimension > 0) {
            text = "Vector(" + dimension + ")";
        } else if (!choices.isEmpty()) {
            text = "enum(" + String.join(", ", choices) + ")";
        }
        return nullable ? text + "?" : text;
    }
}
