package omnigraph.storage.cloud;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import omnigraph.storage.store.Concurrently;
import omnigraph.storage.store.FailureClass;
import omnigraph.storage.store.ObjectStore;
import org.jspecify.annotations.Nullable;

/** An object that is sent in parts while it is written, or in one request if it stays within one part. */
final class PartedWriter implements ObjectStore.Writer {
    /** With S3's limit of parts, an object can have 78 GiB. */
    static final int PART_BYTES = 8 << 20;

    private static final int MAX_PARTS = 10_000;
    private static final int PARALLEL_PARTS = 4;

    private final Client client;
    private final String key;
    private final String mark = Creations.newMark();
    private final List<CompletableFuture<String>> parts = new ArrayList<>();
    private Spool filling = new Spool();
    private Dialect.@Nullable Upload upload;
    private boolean closed;

    PartedWriter(Client client, String key) {
        this.client = client;
        this.key = key;
    }

    /** Waits while the store is behind. After a failure the writer is closed, so no object can lack some bytes. */
    @Override
    public void write(ByteBuffer bytes) {
        checkOpen();
        try {
            while (bytes.hasRemaining()) {
                if (filling.length() == PART_BYTES) {
                    sendPart();
                }
                int count = (int) Math.min(bytes.remaining(), PART_BYTES - filling.length());
                filling.append(bytes.slice(bytes.position(), count));
                bytes.position(bytes.position() + count);
            }
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    @Override
    public boolean commit() {
        checkOpen();
        try {
            if (upload == null) {
                return client.creations().put(key, filling);
            }
            Dialect.Upload begun = upload;
            sendPart();
            List<String> names = parts.stream().map(Concurrently::await).toList();
            boolean created = client.creations().create(begun.completion(names), mark);
            if (created) {
                upload = null;
            }
            return created;
        } finally {
            close();
        }
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        if (upload != null) {
            // S3 keeps a part that arrives after the abort.
            parts.forEach(part -> part.exceptionally(_ -> "").join());
            upload.abort();
        }
        filling.close();
    }

    private void sendPart() {
        int number = parts.size() + 1;
        if (number > MAX_PARTS) {
            throw FailureClass.PERMANENT.failure(
                    "cannot write %s: an object holds at most %d bytes"
                            .formatted(client.transport().place(key), (long) MAX_PARTS * PART_BYTES),
                    null);
        }
        if (upload == null) {
            upload = client.dialect().begin(key, mark);
        }
        if (parts.size() >= PARALLEL_PARTS) {
            Concurrently.await(parts.get(parts.size() - PARALLEL_PARTS));
        }
        Dialect.Upload begun = upload;
        Spool full = filling;
        filling = new Spool();
        parts.add(CompletableFuture.supplyAsync(
                () -> {
                    try (full) {
                        return begun.send(number, full);
                    }
                },
                Thread::startVirtualThread));
    }

    private void checkOpen() {
        if (closed) {
            throw new IllegalStateException("the writer of " + key + " is closed");
        }
    }
}
