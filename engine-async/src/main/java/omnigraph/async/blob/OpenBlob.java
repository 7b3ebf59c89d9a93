package omnigraph.async.blob;

import static java.util.Objects.requireNonNull;

import io.smallrye.mutiny.Uni;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import omnigraph.admission.Permit;
import omnigraph.async.HostedGraph;
import omnigraph.async.Tasks;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.ErrorDetail;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.BlobValue;
import omnigraph.storage.blob.BlobReader;
import omnigraph.storage.store.ObjectReader;
import omnigraph.storage.store.Resident;
import org.jspecify.annotations.Nullable;

/**
 * The value of a cell at one commit, which its actor may read. It holds nothing until its bytes are wanted. No method
 * waits, and none may be called while a {@link #read} is under way.
 */
public final class OpenBlob implements AutoCloseable {
    private final HostedGraph host;
    private final @Nullable String actor;
    private final String commitId;
    private final BlobValue value;
    private final @Nullable String etag;
    private @Nullable Permit permit;
    private @Nullable BlobReader reader;

    public OpenBlob(HostedGraph host, @Nullable String actor, String commitId, BlobValue value, @Nullable String etag) {
        this.host = host;
        this.actor = actor;
        this.commitId = commitId;
        this.value = value;
        this.etag = etag;
    }

    public static GraphException unsatisfiable(long start, long end, long length) {
        return new GraphException(
                ErrorCode.RANGE_NOT_SATISFIABLE,
                "the range holds none of the Blob's " + length + " bytes",
                new ErrorDetail.BlobRange(start, end, length));
    }

    public String commitId() {
        return commitId;
    }

    public BlobValue value() {
        return value;
    }

    /** Unquoted. This and the methods below are only for a managed value. */
    public String etag() {
        return requireNonNull(etag);
    }

    /**
     * Takes a place among the downloads, or throws. Call it once, before reading, with the range that will be read and
     * the size of the buffer.
     */
    public void admit(long from, long to, long bufferBytes) {
        permit = host.engine().admission().downloads().admit(actor, bufferBytes);
        reader = host.graph().hosting().blobs().openIfCached((BlobValue.Managed) value);
        if (reader != null) {
            reader.expect(from, to);
        }
    }

    /** A view of these bytes or of the first of them, if they are in memory. It is valid until the next call. */
    public @Nullable Resident resident(long offset, int length) {
        return reader == null ? null : reader.resident(offset, length);
    }

    /** Fills {@code target} on a worker, which uses it until the answer even if that is no longer awaited. */
    public Uni<ByteBuffer> read(long offset, ByteBuffer target) {
        // No worker is held while the bytes come from a remote store.
        CompletableFuture<?> fetched = reader == null ? ObjectReader.READY : reader.prepare(offset, target.remaining());
        return Uni.createFrom().completionStage(fetched.copy()).chain(() -> copy(offset, target));
    }

    private Uni<ByteBuffer> copy(long offset, ByteBuffer target) {
        return Tasks.run(host.engine().io().shareOf(actor), () -> {
            if (reader == null) {
                reader = host.graph().hosting().blobs().open((BlobValue.Managed) value);
            }
            reader.read(offset, target);
            return target;
        });
    }

    @Override
    public void close() {
        if (reader != null) {
            reader.close();
        }
        if (permit != null) {
            permit.release();
        }
    }
}
