package omnigraph.cluster;

/** Carries a {@link Finding} out of the reading of a configuration. */
final class Refusal extends RuntimeException {
    final String code;

    Refusal(String code, String message) {
        super(message);
        this.code = code;
    }
}
