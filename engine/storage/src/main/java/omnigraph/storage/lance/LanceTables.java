package omnigraph.storage.lance;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.storage.column.Column;
import omnigraph.storage.lance.DataFile.StoredColumn;
import omnigraph.storage.store.Concurrently;
import omnigraph.storage.store.Failures;
import omnigraph.storage.store.Format;
import omnigraph.storage.store.LocalFile;
import omnigraph.storage.store.ObjectStore;
import omnigraph.storage.store.Scratch;
import org.jspecify.annotations.Nullable;
import org.lance.util.Range;
import org.roaringbitmap.RoaringBitmap;

/**
 * Tables under {@code tables/<type id>}. Lance sees only local files: it writes in a scratch folder, from which they
 * are stored as objects, and reads their local copies. It checksums nothing, so this class does.
 */
final class LanceTables implements TableStore {
    private static final int MAX_VERIFIED_FILES = 16_384;

    /** The files of detached versions, and those that Lance or we hide while writing. Not the empty version's. */
    private static final Pattern DISPOSABLE =
            Pattern.compile(FOLDER + "\\d+/(data/|_deletions/|_versions/d|_transactions/1-|(.*/)?\\.).+");

    private final ObjectStore store;
    private final Path scratch;
    /** The copy of each file that was found to be right. */
    private final Cache<DataFile, Path> verified =
            Caffeine.newBuilder().maximumSize(MAX_VERIFIED_FILES).build();

    LanceTables(ObjectStore store, Path scratch) {
        this.store = store;
        this.scratch = scratch.toAbsolutePath();
    }

    @Override
    public DataFile write(EntityType type, List<Column> columns) {
        checkShape(type, columns);
        String name = UUID.randomUUID() + ".lance";
        String key = dataKey(type, name);
        return Lance.call("write", key, () -> {
            // A folder, since Lance leaves a file of its own beside one that it fails to write.
            try (Scratch folder = Scratch.in(scratch)) {
                Path path = folder.path().resolve(name);
                List<StoredColumn> stored = DataFileWriter.write(path, type, columns);
                long heapBytes = columns.stream().mapToLong(Column::bytes).sum();
                DataFile file = new DataFile(
                        name, columns.getFirst().size(), Files.size(path), heapBytes, checksum(path), stored);
                if (!store.putFile(key, path)) {
                    throw new IllegalStateException("the random name " + name + " is taken");
                }
                return file;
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
        return Lance.call("read", key, () -> {
            try (LocalFile copy = store.localFile(key)) {
                verify(key, file, copy.path());
                return DataFileReader.read(copy.path(), file, columns, rows);
            }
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
        DeletionFiles deletions = deletions(type);
        List<Supplier<Fragment>> steps = new ArrayList<>();
        int lastId = 0;
        for (Part part : parts) {
            Fragment before = earlier.get(part.file());
            // Lance orders fragments by id. One that can keep its id can keep its deletion file too.
            int id = Math.max(lastId + 1, before == null ? 0 : before.id());
            lastId = id;
            steps.add(() -> {
                // A version must not be made of a file that has been discarded.
                String key = dataKey(type, part.file().name());
                if (store.size(key).isEmpty()) {
                    throw Failures.missing(key);
                }
                return deletions.fragment(id, part, before);
            });
        }
        List<Fragment> fragments = Concurrently.map(steps, Supplier::get);
        return new TableVersion(manifests(type).commit(type, fragments), fragments);
    }

    @Override
    public boolean hasSchemaOf(EntityType type, TableVersion version) {
        return manifests(type).hasSchemaOf(type, version.version());
    }

    @Override
    public void verify(EntityType type, DataFile file) {
        String key = dataKey(type, file.name());
        verified.invalidate(file);
        try (LocalFile copy = store.localFile(key)) {
            verify(key, file, copy.path());
        } catch (IOException e) {
            throw Failures.failed("read", key, e);
        }
    }

    @Override
    public RoaringBitmap deleted(EntityType type, TableVersion version, Fragment fragment) {
        return deletions(type).read(fragment);
    }

    @Override
    public void discard(EntityType type, DataFile file) {
        store.delete(dataKey(type, file.name()));
        verified.invalidate(file);
    }

    @Override
    public void discard(EntityType type, TableVersion version, List<TableVersion> inUse) {
        manifests(type).keys(version.version()).forEach(store::delete);
        version.fragments().stream()
                .filter(fragment ->
                        inUse.stream().noneMatch(other -> other.fragments().contains(fragment)))
                .forEach(deletions(type)::discard);
    }

    @Override
    public List<String> keys(EntityType type, TableVersion version) {
        List<String> keys = new ArrayList<>(manifests(type).keys(version.version()));
        for (Fragment fragment : version.fragments()) {
            keys.add(dataKey(type, fragment.file().name()));
            if (fragment.deletedRows() > 0) {
                keys.add(deletions(type).key(fragment));
            }
        }
        return keys;
    }

    @Override
    public boolean isDisposable(String key) {
        return DISPOSABLE.matcher(key).matches();
    }

    private Manifests manifests(EntityType type) {
        return new Manifests(store, TableStore.path(type), scratch);
    }

    private DeletionFiles deletions(EntityType type) {
        return new DeletionFiles(store, TableStore.path(type));
    }

    /** Given a damaged file, Lance may return wrong values or abort the process. */
    private void verify(String key, DataFile file, Path copy) throws IOException {
        if (Files.size(copy) == file.bytes() && copy.equals(verified.getIfPresent(file))) {
            return;
        }
        if (checksum(copy) != file.checksum()) {
            store.forget(key);
            throw Failures.corrupt(key, "it fails its checksum");
        }
        verified.put(file, copy);
    }

    private static int checksum(Path path) throws IOException {
        return Format.checksum(path, new CRC32C());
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
