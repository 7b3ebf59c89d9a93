package omnigraph.stream;

/** What a read of a managed Blob is given. Ranges are half-open. */
sealed interface Answer {
    record PreconditionFailed() implements Answer {}

    record NotModified() implements Answer {}

    /** For HEAD: the length of the whole, and no bytes. */
    record Description() implements Answer {}

    record Whole() implements Answer {}

    record Part(long start, long end) implements Answer {}

    /** The range as it was asked for. */
    record Unsatisfiable(long start, long end) implements Answer {}
}
