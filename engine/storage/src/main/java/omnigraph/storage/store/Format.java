package omnigraph.storage.store;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32C;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;

/**
 * The envelope around one kind of stored thing: magic, format version, body length, body, and a CRC32C of all those.
 * The envelope itself is the same in every version, so that damage is never mistaken for a newer release's work.
 */
public final class Format {
    public static final int VERSION = 1;
    public static final int HEADER_BYTES = 3 * Integer.BYTES;
    public static final int OVERHEAD_BYTES = HEADER_BYTES + Integer.BYTES;

    private static final int FILE_BUFFER_BYTES = 64 << 10;
    private static final int VERSION_AT = Integer.BYTES;
    private static final int LENGTH_AT = 2 * Integer.BYTES;

    private final int magic;

    /** {@code magic} is four ASCII letters that name the kind. */
    public Format(String magic) {
        this.magic = ByteBuffer.wrap(magic.getBytes(US_ASCII)).getInt();
    }

    /** The envelope whose body is {@code parts}, end to end. */
    public byte[] wrap(byte[]... parts) {
        int length = 0;
        for (byte[] part : parts) {
            length = Math.addExact(length, part.length);
        }
        ByteBuffer envelope = ByteBuffer.allocate(Math.addExact(OVERHEAD_BYTES, length));
        envelope.putInt(magic).putInt(VERSION).putInt(length);
        for (byte[] part : parts) {
            envelope.put(part);
        }
        return envelope.putInt(checksum(envelope.slice(0, envelope.position()))).array();
    }

    /** A view of the body. {@code place} names the object in an error. */
    public ByteBuffer unwrap(byte[] envelope, Object place) {
        ByteBuffer buffer = ByteBuffer.wrap(envelope);
        if (!isIntact(buffer)) {
            throw Failures.corrupt(place, "it fails its checksum");
        }
        return body(buffer, place);
    }

    /** The size that the envelope at the start of {@code header} claims, or -1 if none of this kind starts there. */
    public long claimedSize(ByteBuffer header) {
        return header.limit() >= HEADER_BYTES && header.getInt(0) == magic
                ? OVERHEAD_BYTES + Integer.toUnsignedLong(header.getInt(LENGTH_AT))
                : -1;
    }

    /** Whether the buffer is exactly one undamaged envelope of this kind. */
    public boolean isIntact(ByteBuffer envelope) {
        int checksumAt = envelope.limit() - Integer.BYTES;
        return claimedSize(envelope) == envelope.limit()
                && envelope.getInt(checksumAt) == checksum(envelope.slice(0, checksumAt));
    }

    /** A view of the body of an intact envelope. */
    public ByteBuffer body(ByteBuffer envelope, Object place) {
        int version = envelope.getInt(VERSION_AT);
        if (version != VERSION) {
            throw new GraphException(
                    ErrorCode.UNSUPPORTED_FORMAT,
                    "%s has storage format %d, but this release reads format %d; open it with a newer release"
                            .formatted(place, version, VERSION));
        }
        return envelope.slice(HEADER_BYTES, envelope.limit() - OVERHEAD_BYTES);
    }

    /** The CRC32C of all that remains of {@code bytes}. */
    public static int checksum(ByteBuffer bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes);
        return (int) crc.getValue();
    }

    /** Adds all of a file to {@code crc}, and gives the result. */
    public static int checksum(Path file, CRC32C crc) throws IOException {
        byte[] buffer = new byte[FILE_BUFFER_BYTES];
        try (InputStream in = Files.newInputStream(file)) {
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                crc.update(buffer, 0, count);
            }
        }
        return (int) crc.getValue();
    }
}
