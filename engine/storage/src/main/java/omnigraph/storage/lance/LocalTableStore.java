package omnigraph.storage.lance;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.storage.column.Column;
import omnigraph.storage.lance.DataFile.StoredColumn;
import omnigraph.storage.store.Failures;
import omnigraph.storage.store.Folders;
import omnigraph.storage.store.ObjectStore;
import org.jspecify.annotations.Nullable;
import org.lance.util.Range;
import org.roaringbitmap.RoaringBitmap;

/** Tables under {@code tables/<type id>}. Lance neither syncs nor checksums what it writes, so this class does both. */
final class LocalTableStore implements TableStore {
    private static final int MAX_VERIFIED_FILES = 16_384;
    private static final int CHECKSUM_BUFFER_BYTES = 64 << 10;

    /** The files of detached versions, and those that Lance or we hide while writing. Not the empty version's. */
    private static final Pattern DISPOSABLE =
            Pattern.compile(FOLDER + "\\d+/(data/|_deletions/|_versions/d|_transactions/1-|(.*/)?\\.).+");

    private final Path root;
    private final ObjectStore store;
    private final Folders folders;
    private final Cache<DataFile, Path> verified =
            Caffeine.newBuilder().maximumSize(MAX_VERIFIED_FILES).build();

    LocalTableStore(Path root) {
        this.root = root.toAbsolutePath();
        this.store = ObjectStore.local(root);
        this.folders = new Folders(root);
    }

    @Override
    public DataFile write(EntityType type, List<Column> columns) {
        checkShape(type, columns);
        String name = UUID.randomUUID() + ".lance";
        Path path = root.resolve(dataKey(type, name));
        return Lance.call("write", path, () -> {
            folders.createParent(path);
            try {
                List<StoredColumn> stored = DataFileWriter.write(path, type, columns);
                Folders.sync(path);
                Folders.syncParent(path);
                long heapBytes = columns.stream().mapToLong(Column::bytes).sum();
                DataFile file = new DataFile(
                        name, columns.getFirst().size(), Files.size(path), heapBytes, checksum(path), stored);
                verified.put(file, path);
                return file;
            } catch (Exception e) {
                Files.deleteIfExists(path);
                throw e;
            }
        });
    }

    @Override
    public Column read(EntityType type, DataFile file, Property column) {
        return read(type, file, column, 0, file.rows());
    }

    @Override
    public Column read(EntityType type, DataFile file, Property column, int from, int to) {
        return read(type, file, List.of(column), from, to).getFirst();
    }

    @Override
    public List<Column> read(EntityType type, DataFile file, List<Property> columns, int from, int to) {
        return read(type, file, columns, List.of(Range.of(from, to)));
    }

    @Override
    public Column take(EntityType type, DataFile file, Property column, int[] offsets) {
        List<Range> runs = new ArrayList<>();
        for (int first = 0, last = 0; last < offsets.length; last++) {
            if (last + 1 == offsets.length || offsets[last + 1] > offsets[last] + 1) {
                runs.add(Range.of(offsets[first], offsets[last] + 1));
                first = last + 1;
            }
        }
        return read(type, file, List.of(column), runs).getFirst();
    }

    private List<Column> read(EntityType type, DataFile file, List<Property> columns, List<Range> rows) {
        Predicate<Property> isStored = column -> file.position(column.id()) >= 0;
        Iterator<Column> stored = readStored(
                        type, file, columns.stream().filter(isStored).toList(), rows)
                .iterator();
        List<Column> all = new ArrayList<>();
        for (Property column : columns) {
            all.add(isStored.test(column) ? stored.next() : nulls(column, DataFileReader.count(rows)));
        }
        return all;
    }

    private List<Column> readStored(EntityType type, DataFile file, List<Property> columns, List<Range> rows) {
        if (columns.isEmpty()) {
            return List.of();
        }
        String key = dataKey(type, file.name());
        return Lance.call("read", root.resolve(key), () -> {
            Path path = store.localFile(key);
            verify(file, path);
            return DataFileReader.read(path, file, columns, rows);
        });
    }

    private static Column nulls(Property column, int rows) {
        Column nulls = Column.of(column.type(), 0);
        for (int row = 0; row < rows; row++) {
            nulls.add(null);
        }
        return nulls;
    }

    @Override
    public TableVersion commit(EntityType type, @Nullable TableVersion base, List<Part> parts) {
        Map<DataFile, Fragment> earlier = new HashMap<>();
        if (base != null) {
            base.fragments().forEach(fragment -> earlier.put(fragment.file(), fragment));
        }
        DeletionFiles deletions = new DeletionFiles(store, TableStore.path(type));
        List<Fragment> fragments = new ArrayList<>();
        int id = 0;
        for (Part part : parts) {
            // A version must not be made of a file that has been discarded.
            store.localFile(dataKey(type, part.file().name()));
            Fragment before = earlier.get(part.file());
            // Lance orders fragments by id. One that can keep its id can keep its deletion file too.
            id = Math.max(id + 1, before == null ? 0 : before.id());
            fragments.add(deletions.fragment(id, part, before));
        }
        Path table = root.resolve(TableStore.path(type));
        long version = Lance.call("commit to", table, () -> {
            folders.createParent(table.resolve(Manifests.VERSIONS));
            return new Manifests(table).commit(type, fragments);
        });
        return new TableVersion(version, fragments);
    }

    @Override
    public boolean hasSchemaOf(EntityType type, TableVersion version) {
        Path table = root.resolve(TableStore.path(type));
        return Lance.call("read", table, () -> new Manifests(table).hasSchemaOf(type, version.version()));
    }

    @Override
    public void verify(EntityType type, DataFile file) {
        Path path = store.localFile(dataKey(type, file.name()));
        verified.invalidate(file);
        try {
            verify(file, path);
        } catch (IOException e) {
            throw Failures.failed("read", path, e);
        }
    }

    @Override
    public RoaringBitmap deleted(EntityType type, TableVersion version, Fragment fragment) {
        return new DeletionFiles(store, TableStore.path(type)).read(fragment);
    }

    @Override
    public void discard(EntityType type, DataFile file) {
        store.delete(dataKey(type, file.name()));
        verified.invalidate(file);
    }

    @Override
    public void discard(EntityType type, TableVersion version, List<TableVersion> inUse) {
        manifestKeys(type, version).forEach(store::delete);
        version.fragments().stream()
                .filter(fragment ->
                        inUse.stream().noneMatch(other -> other.fragments().contains(fragment)))
                .forEach(new DeletionFiles(store, TableStore.path(type))::discard);
    }

    @Override
    public List<String> keys(EntityType type, TableVersion version) {
        List<String> keys = new ArrayList<>(manifestKeys(type, version));
        for (Fragment fragment : version.fragments()) {
            keys.add(dataKey(type, fragment.file().name()));
            if (fragment.deletedRows() > 0) {
                keys.add(new DeletionFiles(store, TableStore.path(type)).key(fragment));
            }
        }
        return keys;
    }

    @Override
    public boolean isDisposable(String key) {
        return DISPOSABLE.matcher(key).matches();
    }

    private List<String> manifestKeys(EntityType type, TableVersion version) {
        Path table = root.resolve(TableStore.path(type));
        return Lance.call("read a version of", table, () -> new Manifests(table).keys(version.version())).stream()
                .map(key -> TableStore.path(type) + "/" + key)
                .toList();
    }

    /** Given a damaged file, Lance may return wrong values or abort the process. */
    private void verify(DataFile file, Path path) throws IOException {
        if (Files.size(path) == file.bytes() && verified.getIfPresent(file) != null) {
            return;
        }
        if (checksum(path) != file.checksum()) {
            throw Failures.corrupt(path, "it fails its checksum");
        }
        verified.put(file, path);
    }

    private static int checksum(Path path) throws IOException {
        CRC32C crc = new CRC32C();
        byte[] buffer = new byte[CHECKSUM_BUFFER_BYTES];
        try (InputStream in = Files.newInputStream(path)) {
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                crc.update(buffer, 0, count);
            }
        }
        return (int) crc.getValue();
    }

    private static void checkShape(EntityType type, List<Column> columns) {
        if (columns.size() != type.columns().size()
                || columns.getFirst().size() == 0
                || columns.stream().mapToInt(Column::size).distinct().count() != 1) {
            throw new IllegalArgumentException("%s needs %d columns of one size, above zero"
                    .formatted(type.name(), type.columns().size()));
        }
    }

    private static String dataKey(EntityType type, String name) {
        return TableStore.path(type) + "/data/" + name;
    }
}
