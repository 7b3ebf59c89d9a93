package omnigraph.storage.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;
import java.util.zip.CRC32C;

/** What a copy is of: an {@link Extent}, counted from zero, or the {@link #WHOLE} of an object under a root. */
record Name(UUID root, UUID object, int part) {
    static final int WHOLE = -1;

    static UUID digest(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(UTF_8));
    }

    /** Starts a checksum that right bytes in the wrong place do not match. */
    CRC32C checksumAt(int block) {
        CRC32C crc = new CRC32C();
        crc.update((this + "_" + block).getBytes(UTF_8));
        return crc;
    }

    @Override
    public String toString() {
        return root + "_" + object + "_" + part;
    }
}
