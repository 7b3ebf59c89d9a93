package omnigraph.compiler.catalog;

/** How many edges of one type may leave a node, both ends inclusive. */
public record Cardinality(int min, int max) {
    public static final int UNBOUNDED = Integer.MAX_VALUE;
    public static final Cardinality ANY = new Cardinality(0, UNBOUNDED);

    public boolean allows(int edges) {
        return min <= edges && edges <= max;
    }

    @Override
    public String toString() {
        return "@card(" + min + ".." + (max == UNBOUNDED ? "" : max) + ")";
    }
}
