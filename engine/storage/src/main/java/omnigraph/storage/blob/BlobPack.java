package omnigraph.storage.blob;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.BlobValue;
import omnigraph.storage.store.ObjectStore;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The Blobs of one write, for one thread at a time. Its descriptors are valid once {@link #finish} has returned. A pack
 * to which nothing is added never touches the store.
 */
public final class BlobPack {
    private final ObjectStore store;
    private final long rollBytes;
    private final List<String> objects = new ArrayList<>();
    private @Nullable NewObject current;
    private boolean ended;

    BlobPack(ObjectStore store, long rollBytes) {
        this.store = store;
        this.rollBytes = rollBytes;
    }

    /** Leaves the buffer's position alone. */
    public BlobValue.Managed add(ByteBuffer bytes) {
        Value value = begin();
        value.write(bytes.duplicate());
        return value.describe(null);
    }

    /** What {@code writer} throws passes through, an {@code IOException} as unchecked, and the pack stays usable. */
    public BlobValue.Managed add(BlobWriter writer) {
        Value value = begin();
        try {
            writer.writeTo(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return value.describe(null);
    }

    /** Makes every value durable. */
    public void finish() {
        checkOpen();
        commitCurrent();
        ended = true;
    }

    /** Drops what was added. Does nothing after {@link #finish}, so it is safe in a {@code finally}. */
    public void abort() {
        if (!ended) {
            discard();
        }
    }

    /** Drops what was added, even if finished. Only for a write that is known not to have been published. */
    public void discard() {
        ended = true;
        if (current != null) {
            current.abort();
            current = null;
        }
        try {
            while (!objects.isEmpty()) {
                store.delete(BlobObjects.key(objects.removeLast()));
            }
        } catch (GraphException e) {
            // The write has most likely failed for the same reason, and its own failure is the one to report.
            LoggerFactory.getLogger(BlobPack.class)
                    .warn("A Blob that was not published is left to cleanup: {}", e.getMessage());
        }
    }

    /** Starts a value, which ends when the next one starts. */
    public Value begin() {
        checkOpen();
        if (current != null && current.size() >= rollBytes) {
            commitCurrent();
        }
        if (current == null) {
            current = new NewObject(store);
            objects.add(current.name());
        }
        return new Value(current);
    }

    private void commitCurrent() {
        if (current != null) {
            current.commit();
            current = null;
        }
    }

    private void checkOpen() {
        if (ended) {
            throw new IllegalStateException("the pack has ended");
        }
    }

    /** The value at the end of an object, hashed as it grows. */
    public static final class Value extends OutputStream {
        private final NewObject object;
        private final long offset;
        private final MessageDigest digest = sha256();

        private Value(NewObject object) {
            this.object = object;
            this.offset = object.size();
        }

        void write(ByteBuffer bytes) {
            digest.update(bytes.duplicate());
            object.write(bytes);
        }

        @Override
        public void write(byte[] bytes, int from, int length) {
            write(ByteBuffer.wrap(bytes, from, length));
        }

        @Override
        public void write(int oneByte) {
            write(new byte[] {(byte) oneByte}, 0, 1);
        }

        public BlobValue.Managed describe(@Nullable String mediaType) {
            String hash = HexFormat.of().formatHex(digest.digest());
            return new BlobValue.Managed(object.name(), offset, object.size() - offset, hash, mediaType);
        }

        private static MessageDigest sha256() {
            try {
                return MessageDigest.getInstance("SHA-256");
            } catch (NoSuchAlgorithmException e) {
                throw new AssertionError("every Java platform has SHA-256", e);
            }
        }
    }
}
