package omnigraph.compiler.type;

/** The types that have no parts. */
public enum Scalar implements ValueType {
    STRING("String"),
    BOOL("Bool"),
    I32("I32"),
    I64("I64"),
    U32("U32"),
    U64("U64"),
    F32("F32"),
    F64("F64"),
    DATE("Date"),
    DATE_TIME("DateTime"),
    BLOB("Blob");

    private final String spelling;

    Scalar(String spelling) {
        this.spelling = spelling;
    }

    public boolean isInteger() {
        return this == I32 || this == I64 || this == U32 || this == U64;
    }

    public boolean isFloat() {
        return this == F32 || this == F64;
    }

    public boolean isNumeric() {
        return isInteger() || isFloat();
    }

    @Override
    public String toString() {
        return spelling;
    }
}
