package omnigraph.graph.blob;

import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.ErrorDetail;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/** What must be true of a cell for a write to replace it. */
public interface BlobCondition {
    BlobCondition ALWAYS = _ -> true;

    boolean holdsFor(BlobCell current);

    /** Refuses the write unless this holds. */
    default void require(BlobCell current) {
        if (!holdsFor(current)) {
            throw mismatch(current.etag());
        }
    }

    /** The refusal of a read or write whose {@code If-Match} does not hold. */
    static GraphException mismatch(@Nullable String currentEtag) {
        return new GraphException(
                ErrorCode.BLOB_PRECONDITION_FAILED,
                "the Blob does not match If-Match",
                new ErrorDetail.BlobPrecondition(currentEtag));
    }
}
