package omnigraph.storage.lance;

import static omnigraph.storage.Faults.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.roaringbitmap.RoaringBitmap.bitmapOf;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.type.BlobValue;
import omnigraph.compiler.type.Scalar;
import omnigraph.storage.Faults;
import omnigraph.storage.Rivals;
import omnigraph.storage.column.Column;
import omnigraph.storage.column.LongColumn;
import omnigraph.storage.store.ObjectStore;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.roaringbitmap.RoaringBitmap;

class LocalTableStoreTest extends TableStoreContract {
    private Path root;

    /** Writes and reads a file, commits its first row, and prints the version. */
    static final class Writer {
        public static void main(String[] arguments) {
            TableStore store = TableStore.local(Path.of(arguments[0]));
            int rows = Integer.parseInt(arguments[2]);
            List<Column> columns = Rows.random(PERSON, arguments[1], rows, 0);
            DataFile file = store.write(PERSON, columns);
            assertThat(((LongColumn) store.read(PERSON, file, AGE)).values())
                    .isEqualTo(((LongColumn) columns.get(1)).values());
            Part firstRow = new Part(file, RoaringBitmap.bitmapOfRange(1, rows));
            System.out.println(store.commit(PERSON, null, List.of(firstRow)).version());
        }
    }

    /** Does what opening a graph does, and prints whether that needed Lance or Arrow. */
    static final class Opener {
        public static void main(String[] arguments) {
            Fragment fragment = new Fragment(new DataFile("f", 1, 1, 1, 0, List.of()), 0, 1, 0, 0);
            TableStore.local(Path.of(arguments[0]))
                    .deleted(Rows.node(), new TableVersion(-1, List.of(fragment)), fragment);
            System.out.println(Stream.of(ClassLoader.getSystemClassLoader().getDefinedPackages())
                    .map(Package::getName)
                    .anyMatch(name -> name.startsWith("org.lance") || name.startsWith("org.apache.arrow")));
        }
    }

    @BeforeEach
    void chooseAnAwkwardRoot(@TempDir Path folder) {
        root = folder.resolve("my graph #1 100%25?[x]~.omni");
    }

    @Override
    TableStore open() {
        return TableStore.local(root);
    }

    @Override
    String uri(EntityType type) {
        return root.resolve("tables/" + type.id()).toString();
    }

    @Test
    void threadsRaceForTheFirstVersion() throws Exception {
        List<TableVersion> versions =
                Rivals.race(6, racer -> open().commit(PERSON, null, List.of(whole(people("r" + racer + "-", 1)))));

        for (int racer = 0; racer < versions.size(); racer++) {
            assertThat(ids(versions.get(racer))).containsExactly("r" + racer + "-0");
        }
    }

    @Test
    void smallQuietProcessesRaceForTheLibraryAndTheFirstVersion(@TempDir Path cache) throws Exception {
        List<Process> children = new ArrayList<>();
        for (int rows : new int[] {2, 4_000_000}) {
            ProcessBuilder child = Rivals.java(Writer.class, root, "p" + children.size() + "-", rows);
            child.environment().put("OMNIGRAPH_CACHE_DIR", cache.toString());
            children.add(child.start());
        }

        for (int i = 0; i < children.size(); i++) {
            List<String> output = Rivals.output(children.get(i));
            assertThat(output).hasSize(1);
            assertThat(ids(new TableVersion(Long.parseLong(output.getFirst()), List.of())))
                    .containsExactly("p" + i + "-0");
        }
        assertThat(ObjectStore.local(cache).list("")).hasSize(2).anyMatch(key -> key.contains("lance_jni"));
    }

    @Test
    void aCacheThatAnyoneCanWriteIsRefused(@TempDir Path cache) throws Exception {
        Files.setPosixFilePermissions(cache, PosixFilePermissions.fromString("rwxrwxrwx"));
        ProcessBuilder child = Rivals.java(Writer.class, root, "p", 2);
        child.environment().put("OMNIGRAPH_CACHE_DIR", cache.toString());

        assertThat(child.start().inputReader().readAllAsString()).contains("OMNIGRAPH_CACHE_DIR", "any user can write");
        assertThat(cache).isEmptyDirectory();
    }

    @Test
    void openingNeedsNeitherLanceNorArrow() throws Exception {
        assertThat(Rivals.output(Rivals.java(Opener.class, root).start())).containsExactly("false");
    }

    @Test
    void aDamagedOrMissingDataFileIsAnError() throws IOException {
        DataFile file = people("a", 100);

        Faults.flipByte(only("data"), 200);
        assertFails(ErrorCode.CORRUPT, () -> open().read(PERSON, file, AGE)).withMessageContaining(file.name());
        open().discard(PERSON, file);
        assertFails(ErrorCode.CORRUPT, () -> open().read(PERSON, file, AGE)).withMessageContaining("missing");
        assertFails(ErrorCode.CORRUPT, () -> open().commit(PERSON, null, List.of(whole(file))));
    }

    @Test
    void aDamagedDeletionFileIsAnError() throws IOException {
        TableVersion version = open().commit(PERSON, null, List.of(new Part(people("a", 9), bitmapOf(3))));

        Faults.flipByte(only("_deletions"), Files.size(only("_deletions")) - 1);

        assertFails(
                ErrorCode.CORRUPT,
                () -> open().deleted(PERSON, version, version.fragments().getFirst()));
    }

    @Test
    void aFailedWriteLeavesNoFile() {
        EntityType type = Rows.node(Rows.property(20, "photo", Scalar.BLOB));
        List<Column> columns = Rows.random(type, "r", 1, 0);
        columns.get(0).add("unstored");
        columns.get(1).add(new BlobValue.Inline(ByteBuffer.allocate(1)));

        assertFails(ErrorCode.STORAGE_FAILED, () -> open().write(type, columns));
        assertThat(ObjectStore.local(root).list("")).isEmpty();
    }

    @Test
    void nothingNativeIsLeftBehind() {
        EntityType type = Rows.ofEveryValueType();
        TableStore store = open();
        Runnable everything = () -> {
            DataFile file = store.write(type, Rows.random(type, "r", 100, 0.1));
            type.columns().forEach(column -> store.read(type, file, column));
            store.commit(type, null, List.of(whole(file)));
        };
        everything.run();
        int descriptors = new File("/dev/fd").list().length;

        for (int i = 0; i < 20; i++) {
            everything.run();
        }

        assertThat(ArrowMemory.ALLOCATOR.getAllocatedMemory()).isZero();
        assertThat(new File("/dev/fd").list()).hasSizeLessThan(descriptors + 10);
    }

    private Path only(String folder) {
        List<String> keys = ObjectStore.local(root).list("tables/" + PERSON.id() + "/" + folder + "/");
        assertThat(keys).hasSize(1);
        return root.resolve(keys.getFirst());
    }
}
