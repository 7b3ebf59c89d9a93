package omnigraph.async.blob;

import java.nio.ByteBuffer;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.async.Chunks;
import omnigraph.compiler.type.BlobValue;
import omnigraph.storage.blob.BlobUpload;
import org.jspecify.annotations.Nullable;

/** Stores a body, and holds it to the limit whatever length it declared. */
final class UploadSink implements Chunks.Sink<BlobValue.Managed> {
    private final BlobUpload upload;
    private final @Nullable String mediaType;
    private final Limits limits;
    private long size;

    UploadSink(BlobUpload upload, @Nullable String mediaType, Limits limits) {
        this.upload = upload;
        this.mediaType = mediaType;
        this.limits = limits;
    }

    @Override
    public void write(ByteBuffer bytes) {
        size += bytes.remaining();
        limits.check(Limit.BLOB_MAX_BYTES, size);
        upload.write(bytes);
    }

    @Override
    public BlobValue.Managed finish() {
        return upload.finish(mediaType);
    }

    @Override
    public void abort() {
        upload.abort();
    }
}
