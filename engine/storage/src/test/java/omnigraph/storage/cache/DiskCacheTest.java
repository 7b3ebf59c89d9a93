package omnigraph.storage.cache;

import static omnigraph.storage.Faults.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.storage.Faults;
import omnigraph.storage.Rivals;
import omnigraph.storage.store.Folders;
import omnigraph.storage.store.LocalFile;
import omnigraph.storage.store.ObjectReader;
import omnigraph.storage.store.ObjectStore;
import omnigraph.storage.store.Scratch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiskCacheTest extends CacheFixture {

    /** Caches an object, starts to write another, and waits to be killed. */
    static final class Neighbour {
        public static void main(String[] arguments) throws IOException {
            DiskCache cache = DiskCache.open(Path.of(arguments[0]), 64 * MIB);
            ObjectStore store = cache.over(ObjectStore.local(Path.of(arguments[1])), "remote");
            store.get("k", 0, MIB);
            store.create("unfinished").write(ByteBuffer.allocate(MIB));
            Files.writeString(Files.createDirectories(cache.scratch("remote")).resolve("spool"), "x");
            System.out.println(cache.folder());
            System.in.read();
        }
    }

    @Test
    void aFileIsFetchedOnceHoweverManyWaitAndIsInherited() throws Exception {
        byte[] bytes = stored("k", 5 * MIB);

        assertThat(Rivals.race(8, _ -> isFile("k", bytes))).containsOnly(true);
        assertThat(requests).hasSize(3);

        restart(256 * MIB);
        assertThat(isFile("k", bytes)).isTrue();
        assertThat(requests).isEmpty();
        assertFails(ErrorCode.CORRUPT, () -> store.localFile("absent"));
        assertThat(copies()).hasSize(1);
    }

    @Test
    void filesInUseOutlastTheCapacityAndTheirObjects() throws IOException {
        restart(MIB);
        byte[] first = stored("first", 3 * MIB);
        byte[] second = stored("second", 2 * MIB);

        try (LocalFile held = store.localFile("first")) {
            assertThat(isFile("second", second)).isTrue();
            assertThat(readsBack("second", second)).isTrue();
            store.delete("first");
            assertThat(Arrays.equals(Files.readAllBytes(held.path()), first)).isTrue();
        }

        assertThat(cache.usage().bytes()).isZero();
    }

    @Test
    void aFileLargerThanTheCacheStaysOnlyUntilRoomIsNeeded() throws IOException {
        restart(MIB);
        byte[] large = stored("large", MIB + MIB / 2);

        assertThat(isFile("large", large)).isTrue();
        assertThat(isFile("large", large)).isTrue();
        assertThat(requests).hasSize(1);

        assertThat(readsBack("small", stored("small", 10))).isTrue();
        assertThat(cache.usage().bytes()).isLessThan(MIB);
    }

    @Test
    void whatIsUsedAgainOutlastsWhatIsUsedOnce() throws IOException {
        restart(4 * MIB);
        byte[] hot = stored("hot", MIB);
        for (int i = 0; i < 12; i++) {
            assertThat(isFile("hot", hot) && isFile("cold" + i, stored("cold" + i, MIB)))
                    .isTrue();
        }

        assertThat(requests).hasSize(13);
        assertThat(copies()).hasSize(4);
        restart(2 * MIB);
        assertThat(copies()).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({
        "flip, false",
        "flip, true",
        "table, true",
        "rot, true",
        "cut, false",
        "cut, true",
        "delete, false",
        "swap, true",
        "wipe, false"
    })
    void aDamagedCopyIsFetchedAgain(String harm, boolean whileStopped) throws IOException {
        List<byte[]> objects = List.of(stored("a", MIB), stored("b", MIB));
        assertReadsBack(objects);
        List<Path> copies = copies();

        for (Path copy : copies) {
            FileTime time = Files.getLastModifiedTime(copy);
            switch (harm) {
                case "flip" -> Faults.flipByte(copy, 700_000);
                case "table" -> Faults.flipByte(copy, 9);
                case "rot" -> {
                    Faults.flipByte(copy, 700_000);
                    Files.setLastModifiedTime(copy, time);
                }
                case "cut" -> Files.write(copy, Arrays.copyOf(Files.readAllBytes(copy), 5000));
                case "swap" -> Files.write(copy, Files.readAllBytes(copies.get(copies.indexOf(copy) % 2)));
                case "delete" -> Files.delete(copy);
                default -> {}
            }
        }
        if (harm.equals("wipe")) {
            new Scratch(folder).close();
        }
        if (whileStopped) {
            restart(256 * MIB);
        }
        requests.clear();

        assertReadsBack(objects);
        assertThat(requests).isNotEmpty();
        requests.clear();
        assertReadsBack(objects);
        assertThat(requests).isEmpty();
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void blocksThatLeftMemoryAreCheckedAgain() throws Exception {
        byte[] bytes = stored("k", MIB);
        store.get("k", 0, MIB);
        Path copy = copies().getFirst();
        FileTime time = Files.getLastModifiedTime(copy);
        Faults.flipByte(copy, 700_000);
        Files.setLastModifiedTime(copy, time);
        Folders.sync(copy);
        var evict = new ProcessBuilder("dd", "if=" + copy, "iflag=nocache", "count=0", "status=none");
        assertThat(evict.start().waitFor()).isZero();
        try (ObjectReader reader = store.reader("k")) {
            assumeTrue(reader.resident(0, 1) == null, "the temporary folder is in memory");
        }

        assertThat(readsBack("k", bytes)).isTrue();
    }

    @Test
    void aDiskThatTakesNothingStopsOnlyThoseWhoNeedAFile() throws IOException {
        byte[] bytes = stored("k", MIB);
        Path copies = cache.folder();
        Files.delete(copies);
        Files.createFile(copies);

        assertThat(readsBack("k", bytes)).isTrue();
        assertThat(store.putIfAbsent("new", bytes)).isTrue();
        assertFails(ErrorCode.STORAGE_FAILED, () -> store.localFile("k"));

        Files.delete(copies);
        assertThat(isFile("k", bytes)).isTrue();
    }

    @Test
    void aProcessHasItsOwnFolderAndLeavesOnlyFinishedCopiesWhenKilled() throws Exception {
        byte[] bytes = stored("k", MIB);
        Process neighbour = Rivals.java(Neighbour.class, folder, remoteFolder).start();
        Path theirs;
        try {
            theirs = Path.of(neighbour.inputReader().readLine());
            try (DiskCache third = DiskCache.open(folder, MIB)) {
                assertThat(List.of(cache.folder(), theirs, third.folder())).doesNotHaveDuplicates();
            }
        } finally {
            neighbour.destroyForcibly().waitFor();
        }

        try (DiskCache heir = DiskCache.open(folder, 64 * MIB)) {
            assertThat(heir.folder()).isEqualTo(theirs);
            assertThat(theirs.toFile().list()).hasSize(1);
            assertThat(heir.scratch("remote")).doesNotExist();
            remote.delete("k");
            assertThat(Arrays.equals(heir.over(remote, "remote").get("k", 0, MIB), bytes))
                    .isTrue();
            assertThat(heir.over(remote, "elsewhere").get("k", 0, MIB)).isNull();
        }

        Files.setLastModifiedTime(theirs, FileTime.fromMillis(0));
        restart(MIB);
        assertThat(theirs).as("long abandoned").doesNotExist();
    }

    @Test
    void theEnvironmentNamesAPrivateFolderAndASize() throws IOException {
        try (DiskCache chosen =
                DiskCache.open(Map.of("XDG_CACHE_HOME", folder.toString(), "OMNIGRAPH_DISK_CACHE_BYTES", "123"))) {
            assertThat(chosen.usage().capacity()).isEqualTo(123);
            assertThat(Files.getPosixFilePermissions(folder.resolve("omnigraph/objects")))
                    .isEqualTo(PosixFilePermissions.fromString("rwx------"));
        }
        assertFails(ErrorCode.INVALID_INPUT, () -> DiskCache.open(Map.of("OMNIGRAPH_DISK_CACHE_BYTES", "1G")))
                .withMessageContaining("OMNIGRAPH_DISK_CACHE_BYTES");
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
        assertFails(ErrorCode.STORAGE_FAILED, () -> DiskCache.open(Map.of("OMNIGRAPH_CACHE_DIR", folder.toString())))
                .withMessageContainingAll("OMNIGRAPH_CACHE_DIR", "any user can write");
    }

    private void assertReadsBack(List<byte[]> objects) {
        assertThat(readsBack("a", objects.get(0)) && readsBack("b", objects.get(1)))
                .isTrue();
        assertThat(isFile("a", objects.get(0)) && isFile("b", objects.get(1))).isTrue();
    }

    private boolean isFile(String key, byte[] bytes) {
        try (LocalFile file = store.localFile(key)) {
            return Arrays.equals(Files.readAllBytes(file.path()), bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
