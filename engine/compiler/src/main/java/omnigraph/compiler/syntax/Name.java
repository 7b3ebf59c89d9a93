package omnigraph.compiler.syntax;

/** A name as it was written, and where. A variable's has no {@code $}; a meta-field's keeps its {@code @}. */
public record Name(String text, int at) {
    public boolean is(String other) {
        return text.equals(other);
    }

    @Override
    public String toString() {
        return text;
    }
}
