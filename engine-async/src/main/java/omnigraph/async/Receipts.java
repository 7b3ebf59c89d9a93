package omnigraph.async;

import io.smallrye.mutiny.Uni;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.write.Submission;

/** Turns the outcome of a write into what its caller is told. */
public final class Receipts {
    private Receipts() {}

    /** The outcome of a write that the graph has queued. */
    public static <T> Uni<T> of(Submission<T> write) {
        return Uni.createFrom().completionStage(write.outcome()).onFailure().transform(Receipts::failure);
    }

    /** Only a failure that the graph itself has classified is known to have changed nothing. */
    public static GraphException failure(Throwable cause) {
        return cause instanceof GraphException known
                ? known
                : new GraphException(ErrorCode.COMMIT_UNKNOWN, "the write failed unexpectedly: " + cause, cause);
    }
}
