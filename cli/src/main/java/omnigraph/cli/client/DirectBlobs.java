package omnigraph.cli.client;

import static java.util.Objects.requireNonNullElse;

import io.smallrye.mutiny.Multi;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import omnigraph.async.HostedGraph;
import omnigraph.async.blob.BlobOperations;
import omnigraph.async.blob.EntityTags;
import omnigraph.async.blob.OpenBlob;
import omnigraph.async.wire.Target;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.BlobValue;
import omnigraph.graph.blob.BlobSelector;

/** Blobs as streams, in the process that has their graph open. */
record DirectBlobs(HostedGraph host) {
    private static final int PIECE_BYTES = 512 << 10;

    BlobFacts describe(Target target, BlobSelector cell) {
        try (OpenBlob blob = open(target, cell)) {
            return facts(blob);
        }
    }

    BlobStream read(Target target, BlobSelector cell, BlobStream.Range wanted) {
        OpenBlob blob = open(target, cell);
        BlobFacts.Managed value = facts(blob).managed();
        var range = wanted.ifSame() == null || wanted.ifSame().equals(value.etag()) ? wanted : BlobStream.Range.ALL;
        long start = range.start(), end = Math.min(range.end(), value.size());
        if (!range.isAll() && start >= end) {
            throw OpenBlob.unsatisfiable(start, range.end() == Long.MAX_VALUE ? start : range.end(), value.size());
        }
        blob.admit(start, end, PIECE_BYTES);
        return new BlobStream(value, start, end - start, new Content(blob, start, end));
    }

    /** Each piece is read when it is asked for. */
    static Multi<ByteBuffer> pieces(InputStream bytes) {
        return Multi.createFrom().generator(() -> bytes, (source, emitter) -> {
            try {
                byte[] piece = new byte[PIECE_BYTES];
                int count = source.readNBytes(piece, 0, piece.length);
                if (count == 0) {
                    emitter.complete();
                } else {
                    emitter.emit(ByteBuffer.wrap(piece, 0, count));
                }
            } catch (IOException e) {
                emitter.fail(
                        new GraphException(ErrorCode.STORAGE_FAILED, "cannot read the input: " + e.getMessage(), e));
            }
            return source;
        });
    }

    private OpenBlob open(Target target, BlobSelector cell) {
        return new BlobOperations(host).open(null, target, cell).await().indefinitely();
    }

    private static BlobFacts facts(OpenBlob blob) {
        return switch (blob.value()) {
            case BlobValue.Managed value ->
                new BlobFacts.Managed(
                        blob.commitId(),
                        value.length(),
                        EntityTags.quote(blob.etag()),
                        value.sha256(),
                        requireNonNullElse(value.mediaType(), "application/octet-stream"));
            case BlobValue.External(String uri) -> new BlobFacts.External(blob.commitId(), uri);
            case BlobValue.Inline _ -> throw new IllegalStateException("a table holds only descriptors");
        };
    }

    private static final class Content extends InputStream {
        private final OpenBlob blob;
        private final long end;
        private long position;

        Content(OpenBlob blob, long start, long end) {
            this.blob = blob;
            this.position = start;
            this.end = end;
        }

        @Override
        public int read() {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) {
            if (position == end) {
                return -1;
            }
            int count = (int) Math.min(length, end - position);
            blob.read(position, ByteBuffer.wrap(bytes, offset, count).slice())
                    .await()
                    .indefinitely();
            position += count;
            return count;
        }

        @Override
        public void close() {
            blob.close();
        }
    }
}
