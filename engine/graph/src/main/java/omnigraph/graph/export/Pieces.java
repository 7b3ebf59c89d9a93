package omnigraph.graph.export;

import java.nio.ByteBuffer;
import java.util.Arrays;
import omnigraph.storage.blob.BlobStore;
import org.jspecify.annotations.Nullable;

/** Hands out a {@link Text} in pieces of bounded size, and fills its gaps on the way. */
final class Pieces implements AutoCloseable {
    private final Text text;
    private final BlobStore blobs;
    private final int pieceBytes;
    private int sent;
    private int filledGaps;
    private @Nullable EncodedBlob blob;

    Pieces(Text text, BlobStore blobs, int pieceBytes) {
        this.text = text;
        this.blobs = blobs;
        this.pieceBytes = pieceBytes;
    }

    /** Text follows every gap, so none is left by then. */
    boolean isDrained() {
        return sent == text.length;
    }

    /** Empties the text, for more records. */
    void reset() {
        text.reset();
        sent = 0;
        filledGaps = 0;
    }

    byte[] next() {
        int left = text.length - sent;
        // A text ends with the record that took it past the size of a piece, which is not worth another.
        boolean isAllText = filledGaps == text.gaps.size() && left < 2 * pieceBytes;
        ByteBuffer piece = ByteBuffer.allocate(isAllText ? left : pieceBytes);
        while (copyText(piece) && fillGap(piece)) {
            filledGaps++;
        }
        return piece.hasRemaining() ? Arrays.copyOf(piece.array(), piece.position()) : piece.array();
    }

    @Override
    public void close() {
        if (blob != null) {
            blob.close();
            blob = null;
        }
    }

    /** Returns whether it has reached a gap. */
    private boolean copyText(ByteBuffer piece) {
        boolean gapAhead = filledGaps < text.gaps.size();
        int end = gapAhead ? text.gaps.get(filledGaps).at() : text.length;
        int count = Math.min(end - sent, piece.remaining());
        piece.put(text.array, sent, count);
        sent += count;
        return gapAhead && sent == end;
    }

    /** Returns whether the Blob has ended. */
    private boolean fillGap(ByteBuffer piece) {
        if (blob == null) {
            blob = new EncodedBlob(blobs, text.gaps.get(filledGaps).blob());
        }
        if (blob.writeSome(piece)) {
            return false;
        }
        close();
        return true;
    }
}
