package omnigraph.graph.reference;

/** The reference cannot say what the answer is: the language allows several, or nested loops would take too long. */
final class NoVerdict extends RuntimeException {
    private static final long serialVersionUID = 1;

    NoVerdict(String reason) {
        super(reason);
    }
}
