package omnigraph.storage.blob;

import java.nio.ByteBuffer;
import omnigraph.storage.store.ObjectStore;

/** An object being written. Small writes are gathered, so that a pack of small values is not a system call each. */
final class NewObject {
    private static final int BUFFER_BYTES = 32 << 10;

    private final String name = BlobObjects.newName();
    private final ByteBuffer gathered = ByteBuffer.allocate(BUFFER_BYTES).put(BlobObjects.header());
    private final ObjectStore.Writer writer;
    private long size = gathered.position();

    NewObject(ObjectStore store) {
        this.writer = store.create(BlobObjects.key(name));
    }

    String name() {
        return name;
    }

    long size() {
        return size;
    }

    void write(ByteBuffer bytes) {
        size += bytes.remaining();
        if (bytes.remaining() > gathered.remaining()) {
            flush();
        }
        if (bytes.remaining() >= BUFFER_BYTES) {
            writer.write(bytes);
        } else {
            gathered.put(bytes);
        }
    }

    void commit() {
        try (writer) {
            flush();
            if (!writer.commit()) {
                throw new IllegalStateException("the random name " + name + " is taken");
            }
        }
    }

    void abort() {
        writer.close();
    }

    private void flush() {
        writer.write(gathered.flip());
        gathered.clear();
    }
}
