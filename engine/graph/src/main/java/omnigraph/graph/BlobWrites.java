package omnigraph.graph;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.BlobValue;
import omnigraph.graph.blob.BlobCondition;
import omnigraph.graph.blob.BlobReceipt;
import omnigraph.graph.blob.BlobSelector;
import omnigraph.graph.blob.BlobWrite;
import omnigraph.graph.blob.CellAddress;
import omnigraph.graph.blob.MediaTypes;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.reclaim.Lease;
import omnigraph.graph.write.Submission;
import omnigraph.graph.write.WriteLimits;
import omnigraph.graph.write.WriteOptions;
import omnigraph.policy.Action;
import omnigraph.storage.blob.BlobStore;
import omnigraph.storage.blob.BlobUpload;
import org.jspecify.annotations.Nullable;

/** Writes to single Blob cells. */
record BlobWrites(Writes writes, BlobStore blobs, WriteLimits limits) {
    private static final int COPY_BYTES = 256 << 10;

    /** Spares the caller a pointless upload. The checks that count are part of the commit. */
    void checkAhead(WriteOptions options, BlobSelector selector, @Nullable String mediaType, BlobCondition condition) {
        if (mediaType != null) {
            MediaTypes.check(mediaType);
        }
        writes.checkAhead(
                options,
                head -> condition.require(
                        CellAddress.of(selector, head, Blocking.ALLOWED).read()));
    }

    BlobReceipt put(
            WriteOptions options,
            BlobSelector selector,
            InputStream content,
            @Nullable String mediaType,
            BlobCondition condition) {
        checkAhead(options, selector, mediaType, condition);
        BlobUpload upload = blobs.newUpload();
        try (Lease lease = writes.leases().take(writes.coordinator().current())) {
            return set(options, selector, store(content, mediaType, upload), condition, lease, upload::discard)
                    .await();
        }
    }

    private static BlobValue.Managed store(InputStream content, @Nullable String mediaType, BlobUpload upload) {
        try {
            byte[] buffer = new byte[COPY_BYTES];
            for (int count = content.read(buffer); count >= 0; count = content.read(buffer)) {
                upload.write(ByteBuffer.wrap(buffer, 0, count));
            }
            return upload.finish(mediaType);
        } catch (IOException e) {
            throw new GraphException(ErrorCode.INVALID_INPUT, "cannot read the input: " + e.getMessage(), e);
        } finally {
            upload.abort();
        }
    }

    Submission<BlobReceipt> set(
            WriteOptions options,
            BlobSelector selector,
            BlobValue.@Nullable Managed value,
            BlobCondition condition,
            Lease lease,
            Runnable discard) {
        BlobWrite write = new BlobWrite(options, selector, value, condition, limits);
        return writes.submit(blocking -> {
            writes.authorize(options, Action.CHANGE, blocking);
            return writes.guard().around(options, write, lease.guard(write.onDiscard(discard)));
        });
    }
}
