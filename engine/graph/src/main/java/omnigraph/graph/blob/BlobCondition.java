package omnigraph.graph.blob;

import java.util.List;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.ErrorDetail;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/**
 * What must be true of a cell for a write to replace it.
 *
 * @param etags if not null, the cell must have one of them
 */
public record BlobCondition(
        boolean needsValue, boolean needsNull, @Nullable List<String> etags) {
    public static final BlobCondition ALWAYS = new BlobCondition(false, false, null);
    public static final BlobCondition NULL = new BlobCondition(false, true, null);
    public static final BlobCondition NOT_NULL = new BlobCondition(true, false, null);

    /** The ETags have no quotes. */
    public static BlobCondition matching(List<String> etags) {
        return new BlobCondition(true, false, List.copyOf(etags));
    }

    /** Refuses the write unless this holds. */
    public void require(BlobCell current) {
        String etag = current.etag();
        if (needsNull && current.value() != null) {
            throw failed("the Blob has a value already, and If-None-Match is *", etag);
        }
        if ((needsValue && current.value() == null) || (etags != null && (etag == null || !etags.contains(etag)))) {
            throw mismatch(etag);
        }
    }

    /** The refusal of a read or write whose {@code If-Match} does not hold. */
    public static GraphException mismatch(@Nullable String currentEtag) {
        return failed("the Blob does not match If-Match", currentEtag);
    }

    private static GraphException failed(String message, @Nullable String currentEtag) {
        return new GraphException(
                ErrorCode.BLOB_PRECONDITION_FAILED, message, new ErrorDetail.BlobPrecondition(currentEtag));
    }
}
