package omnigraph.storage.blob;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.BlobValue.Managed;
import omnigraph.storage.store.ObjectStore;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BlobStoreTest {
    private static final int CACHED_OBJECTS = 2;
    private static final int ROLL_BYTES = 100_000;

    @TempDir
    Path root;

    private final Random random = new Random(1);
    private BlobStore blobs;

    @BeforeEach
    void open() {
        blobs = new BlobStore(ObjectStore.local(root), () -> () -> {}, CACHED_OBJECTS, ROLL_BYTES);
    }

    @AfterEach
    void noLeaseIsLeft() {
        assertThat(blobs.leases()).isZero();
        blobs.close();
    }

    @Test
    void anUploadIsHashedAndStoredAfterTheHeader() throws IOException {
        BlobUpload upload = blobs.newUpload();
        upload.write(US_ASCII.encode("a"));
        upload.write(US_ASCII.encode("bc"));
        Managed value = upload.finish("text/plain");

        assertThat(value.sha256()).isEqualTo("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
        assertThat(value.mediaType()).isEqualTo("text/plain");
        assertThat(files()).containsExactly(file(value));
        assertThat(new String(Files.readAllBytes(file(value)), US_ASCII))
                .startsWith("OGBL\0\0\0\1")
                .endsWith("abc");
    }

    @Test
    void anEmptyUploadIsAValue() {
        assertThat(read(blobs.newUpload().finish(null))).isEmpty();
    }

    @Test
    void valuesOfOnePackShareObjectsUntilTheyRoll() throws IOException {
        BlobPack pack = blobs.newPack();
        List<byte[]> contents = new ArrayList<>();
        List<Managed> values = new ArrayList<>();
        for (int i = 0; i < 60; i++) {
            byte[] content = bytes(i % 10 == 0 ? 0 : random.nextInt(i % 7 == 0 ? 80_000 : 9_000));
            contents.add(content);
            values.add(i % 2 == 0 ? pack.add(ByteBuffer.wrap(content)) : pack.add(out -> out.write(content)));
        }
        pack.finish();

        assertThat(values.stream().map(this::read)).containsExactlyElementsOf(contents);
        assertThat(files()).hasSizeBetween(2, 8);
    }

    @Test
    void aFailedValueLeavesThePackUsable() {
        BlobPack pack = blobs.newPack();
        assertThatThrownBy(() -> pack.add(out -> {
                    out.write(7);
                    throw GraphException.invalidInput("bad base64");
                }))
                .hasMessage("bad base64");
        Managed value = pack.add(out -> out.write(8));
        pack.finish();

        assertThat(read(value)).containsExactly(8);
    }

    @Test
    void anEmptyOrAbortedPackLeavesNoFile() throws IOException {
        blobs.newPack().finish();
        BlobPack pack = blobs.newPack();
        pack.add(ByteBuffer.allocate(ROLL_BYTES));
        pack.add(ByteBuffer.allocate(10));
        pack.abort();

        assertThat(files()).isEmpty();
    }

    @Test
    void onlyDiscardRemovesAFinishedUpload() throws IOException {
        BlobUpload upload = blobs.newUpload();
        upload.finish(null);
        upload.abort();
        assertThat(files()).hasSize(1);
        upload.discard();
        assertThat(files()).isEmpty();
    }

    @Test
    void aReadStopsAtTheEndOfItsValue() {
        BlobPack pack = blobs.newPack();
        Managed first = pack.add(US_ASCII.encode("public"));
        pack.add(US_ASCII.encode("secret"));
        pack.finish();

        ByteBuffer target = ByteBuffer.allocate(10);
        blobs.read(first, 3, target);
        assertThat(target.flip()).isEqualTo(US_ASCII.encode("lic"));
        try (BlobReader reader = blobs.open(first)) {
            assertThatThrownBy(() -> reader.resident(3, 4)).isInstanceOf(IndexOutOfBoundsException.class);
        }
    }

    @Test
    void thePathThatNeverWaitsNeedsAnOpenObject() {
        byte[] content = bytes(20_000);
        Managed value = store(content);
        assertThat(blobs.openIfCached(value)).isNull();

        read(value);
        try (BlobReader reader = blobs.openIfCached(value)) {
            assertThat(reader.resident(5_000, 9_000).bytes()).isEqualTo(ByteBuffer.wrap(content, 5_000, 9_000));
        }
    }

    @Test
    void aViewOutlivesTheCacheWhileItsReaderIsOpen() {
        byte[] content = bytes(5_000);
        try (BlobReader reader = blobs.open(store(content))) {
            ByteBuffer view = reader.resident(0, content.length).bytes();
            blobs.close();
            read(store(bytes(10)));
            assertThat(view).isEqualTo(ByteBuffer.wrap(content));
        }
    }

    @Test
    void readersRaceEviction() {
        List<byte[]> contents = Stream.generate(() -> bytes(3_000)).limit(8).toList();
        List<Managed> values = contents.stream().map(this::store).toList();

        IntStream.range(0, 400)
                .parallel()
                .forEach(i -> assertThat(read(values.get(i % 8))).isEqualTo(contents.get(i % 8)));
    }

    @Test
    void aMissingOrShortObjectIsCorruptUntilItIsRestored() throws IOException {
        Managed value = store(bytes(50_000));
        byte[] object = Files.readAllBytes(file(value));

        Files.delete(file(value));
        assertFails(ErrorCode.CORRUPT, () -> blobs.open(value));
        for (int length : new int[] {0, 10, object.length - 1}) {
            Files.write(file(value), Arrays.copyOf(object, length));
            assertFails(ErrorCode.CORRUPT, () -> blobs.open(value));
        }
        Files.write(file(value), object);
        assertThat(read(value)).hasSize(50_000);
    }

    @Test
    void anObjectCutWhileMappedIsCorrupt() throws IOException {
        Managed value = store(bytes(1 << 20));
        try (BlobReader reader = blobs.open(value);
                FileChannel file = FileChannel.open(file(value), WRITE)) {
            file.truncate(100_000);

            assertThat(reader.resident(500_000, 100)).isNull();
            assertFails(ErrorCode.CORRUPT, () -> reader.read(500_000, ByteBuffer.allocate(100)));
        }
    }

    private Managed store(byte[] content) {
        BlobUpload upload = blobs.newUpload();
        upload.write(ByteBuffer.wrap(content));
        return upload.finish(null);
    }

    private byte[] read(Managed value) {
        ByteBuffer target = ByteBuffer.allocate((int) value.length());
        blobs.read(value, 0, target);
        return target.array();
    }

    private byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    private Path file(Managed value) {
        return root.resolve("blobs").resolve(value.object());
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> paths = Files.walk(root)) {
            return paths.filter(Files::isRegularFile).toList();
        }
    }

    private static void assertFails(ErrorCode code, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        GraphException.class, e -> assertThat(e.code()).isEqualTo(code));
    }
}
