package omnigraph.cli.command;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import omnigraph.cli.client.BlobFacts;
import omnigraph.cli.client.BlobStream;
import omnigraph.cli.http.Refusal;
import omnigraph.cli.output.Console;
import omnigraph.cli.output.PartialFile;
import omnigraph.cli.output.StandardOutput;
import omnigraph.cli.output.WholeFile;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;

/** Takes a Blob to standard output or to a file. Whole values are checked against their digest. */
record BlobDownload(Function<BlobStream.Range, BlobStream> source, Console console) {
    private static final int PIECE_BYTES = 1 << 20;

    void print(BlobStream.Range range) throws IOException {
        try (BlobStream blob = source.apply(range);
                InputStream bytes = console.withProgressUnlessShown(blob.bytes(), blob.length())) {
            if (blob.length() < blob.value().size()) {
                bytes.transferTo(new StandardOutput());
                return;
            }
            MessageDigest digest = sha256();
            copy(bytes, digest, new StandardOutput());
            if (!matches(digest, blob)) {
                throw damaged("");
            }
        }
    }

    BlobFacts.Managed save(BlobStream.Range range, Path file) throws IOException {
        if (range.equals(BlobStream.Range.ALL)) {
            return saveAll(file);
        }
        try (BlobStream blob = source.apply(range);
                InputStream bytes = console.withProgress(blob.bytes(), blob.length())) {
            WholeFile.write(bytes, file);
            return blob.value();
        }
    }

    private BlobFacts.Managed saveAll(Path file) throws IOException {
        try (var partial = PartialFile.of(file)) {
            // The last byte is asked for again, since a range that starts at the end would be refused.
            long kept = Math.max(0, partial.size() - 1);
            MessageDigest digest = sha256();
            copy(partial.start(kept), digest, OutputStream.nullOutputStream());
            try (BlobStream blob = resume(partial, kept)) {
                if (blob.start() > 0) {
                    console.note("resuming after " + Console.size(kept));
                } else {
                    digest.reset();
                }
                try (InputStream bytes = console.withProgress(blob.bytes(), blob.length())) {
                    copy(
                            bytes,
                            digest,
                            partial.writeFrom(blob.start(), blob.value().etag()));
                }
                if (!matches(digest, blob)) {
                    partial.discard();
                    throw damaged(blob.start() > 0 ? "; the part that was kept is discarded, so run this again" : "");
                }
                partial.finish();
                return blob.value();
            } finally {
                if (partial.size() > 0) {
                    console.note("what has arrived is kept in %s; run this again to resume".formatted(partial));
                }
            }
        }
    }

    private BlobStream resume(PartialFile partial, long kept) throws IOException {
        try {
            return source.apply(new BlobStream.Range(kept, Long.MAX_VALUE, partial.version()));
        } catch (GraphException | Refusal e) {
            if (Failure.of(e).body().has("blob_range")) {
                // It is longer than the value whose ETag it bears.
                partial.discard();
            }
            throw e;
        }
    }

    /** Hashing takes as long as receiving and writing, so another thread hashes one piece while the next arrives. */
    private static void copy(InputStream from, MessageDigest digest, OutputStream to) throws IOException {
        byte[][] pieces = new byte[2][PIECE_BYTES];
        CompletableFuture<?> hashed = CompletableFuture.completedFuture(null);
        try (ExecutorService hasher = Executors.newSingleThreadExecutor()) {
            for (int turn = 0, filled = PIECE_BYTES; filled == PIECE_BYTES; turn ^= 1) {
                filled = relay(from, pieces[turn], to);
                var piece = ByteBuffer.wrap(pieces[turn], 0, filled);
                hashed.join();
                hashed = CompletableFuture.runAsync(() -> digest.update(piece), hasher);
            }
            hashed.join();
        }
    }

    /** Fills the piece unless the input ends, and passes each byte on as it comes. Returns how many there were. */
    private static int relay(InputStream from, byte[] piece, OutputStream to) throws IOException {
        int filled = 0;
        while (filled < piece.length) {
            int count = from.read(piece, filled, piece.length - filled);
            if (count < 0) {
                break;
            }
            to.write(piece, filled, count);
            filled += count;
        }
        return filled;
    }

    private static boolean matches(MessageDigest digest, BlobStream blob) {
        return HexFormat.of().formatHex(digest.digest()).equals(blob.value().sha256());
    }

    private static GraphException damaged(String advice) {
        return new GraphException(ErrorCode.CORRUPT, "the bytes do not match the Blob's SHA-256" + advice);
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException inEveryJdk) {
            throw new IllegalStateException(inEveryJdk);
        }
    }
}
