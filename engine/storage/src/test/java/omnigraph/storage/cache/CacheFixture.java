package omnigraph.storage.cache;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import omnigraph.storage.store.ObjectReader;
import omnigraph.storage.store.ObjectStore;
import omnigraph.storage.store.Resident;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A cache over a folder that plays the remote store, and notes the ranges that it is asked for. */
@Timeout(60)
abstract class CacheFixture {
    static final int MIB = 1 << 20;
    static final int BLOCK = Extent.BLOCK_BYTES;

    record Range(long start, int length) {}

    @TempDir
    Path remoteFolder;

    @TempDir
    Path folder;

    final Queue<Range> requests = new ConcurrentLinkedQueue<>();
    final Random random = new Random(1);
    volatile Runnable beforeRequest = () -> {};
    ObjectStore remote;
    DiskCache cache;
    ObjectStore store;

    @BeforeEach
    void openCache() throws IOException {
        remote = ObjectStore.local(remoteFolder);
        restart(256 * MIB);
    }

    @AfterEach
    void closeCache() throws Exception {
        cache.close();
    }

    /** As the next process would find the folder. */
    void restart(long capacity) throws IOException {
        if (cache != null) {
            cache.close();
        }
        cache = DiskCache.open(folder, capacity);
        store = cache.over(watched(), "remote");
        requests.clear();
    }

    /** Stores random bytes, past the cache. */
    byte[] stored(String key, int length) {
        byte[] bytes = bytes(length);
        remote.putIfAbsent(key, bytes);
        return bytes;
    }

    byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    /** Reads as a download does: from memory if it can, and else 64 KiB. */
    byte[] download(String key, long from, int length) {
        ByteBuffer all = ByteBuffer.allocate(length);
        try (ObjectReader reader = store.reader(key)) {
            reader.expect(from, from + length, 0);
            while (all.hasRemaining()) {
                Resident resident = reader.resident(from + all.position(), Math.min(MIB, all.remaining()));
                if (resident == null) {
                    ByteBuffer chunk = ByteBuffer.allocate(Math.min(64 << 10, all.remaining()));
                    reader.read(from + all.position(), chunk);
                    all.put(chunk.clear());
                } else {
                    all.put(resident.bytes());
                }
            }
        }
        return all.array();
    }

    boolean readsBack(String key, byte[] bytes) {
        return Arrays.equals(download(key, 0, bytes.length), bytes);
    }

    long requestedBytes() {
        return requests.stream().mapToLong(Range::length).sum();
    }

    List<Path> copies() throws IOException {
        try (Stream<Path> files = Files.list(cache.folder())) {
            return files.sorted().toList();
        }
    }

    static void await(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(5);
        }
    }

    private ObjectStore watched() {
        return (ObjectStore) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {ObjectStore.class}, (_, method, arguments) -> {
                    if (method.getName().equals("read")) {
                        requests.add(new Range((long) arguments[1], ((ByteBuffer) arguments[2]).remaining()));
                        beforeRequest.run();
                    }
                    return method.invoke(remote, arguments);
                });
    }
}
