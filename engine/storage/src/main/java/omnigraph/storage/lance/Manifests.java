package omnigraph.storage.lance;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.storage.lance.DataFile.StoredColumn;
import omnigraph.storage.store.Folders;
import omnigraph.storage.store.ObjectStore;
import org.lance.CommitBuilder;
import org.lance.Dataset;
import org.lance.FragmentMetadata;
import org.lance.ReadOptions;
import org.lance.Transaction;
import org.lance.fragment.DeletionFile;
import org.lance.fragment.DeletionFileType;
import org.lance.operation.Overwrite;

/**
 * Writes a table's Lance versions. A detached commit needs a version to start from, so each table has an empty one,
 * the anchor, and every other version overwrites that. None depends on another, whatever the schema has been.
 */
final class Manifests {
    static final long ANCHOR = 1;

    static final String VERSIONS = "_versions/";
    private static final String TRANSACTIONS = "_transactions/";

    /** Lance names linear versions by counting down from the largest unsigned number. */
    private static final String ANCHOR_KEY = VERSIONS + Long.toUnsignedString(~ANCHOR) + ".manifest";

    private final Path table;

    Manifests(Path table) {
        this.table = table;
    }

    long commit(EntityType type, List<Fragment> fragments) throws IOException {
        if (!Files.exists(table.resolve(ANCHOR_KEY))) {
            createAnchor();
        }
        Set<Integer> properties = type.columns().stream().map(Property::id).collect(Collectors.toSet());
        Overwrite overwrite = Overwrite.builder()
                .schema(ArrowSchemas.of(type.columns()))
                .fragments(fragments.stream()
                        .map(fragment -> describe(fragment, properties))
                        .toList())
                .build();
        try (Dataset anchor = open(ANCHOR);
                Transaction transaction = new Transaction(ANCHOR, overwrite);
                Dataset committed =
                        configure(new CommitBuilder(anchor)).detached(true).execute(transaction)) {
            long version = committed.version();
            for (String key : keys(version, transaction)) {
                sync(key);
            }
            Folders.sync(table);
            return version;
        }
    }

    boolean hasSchemaOf(EntityType type, long version) {
        try (Dataset dataset = open(version)) {
            return dataset.getLanceSchema().fields().stream()
                    .map(field -> Map.entry(ArrowSchemas.propertyOf(field.getId()), field.getName()))
                    .toList()
                    .equals(type.columns().stream()
                            .map(column -> Map.entry(column.id(), ArrowSchemas.name(column)))
                            .toList());
        }
    }

    /** The files that Lance wrote for a version, under the table's folder. */
    List<String> keys(long version) {
        try (Dataset dataset = open(version);
                Transaction transaction = dataset.readTransaction().orElseThrow()) {
            return keys(version, transaction);
        }
    }

    private static List<String> keys(long version, Transaction transaction) {
        return List.of(
                VERSIONS + "d" + Long.toUnsignedString(version) + ".manifest",
                TRANSACTIONS + ANCHOR + "-" + transaction.uuid() + ".txn");
    }

    /** Made aside and copied in: Lance names a manifest before it is durable, and a torn anchor would end the table. */
    private void createAnchor() throws IOException {
        Path aside = table.resolve(".anchor-" + UUID.randomUUID());
        Overwrite empty = Overwrite.builder()
                .schema(ArrowSchemas.of(List.of(Property.ID)))
                .fragments(List.of())
                .build();
        Files.createDirectories(aside);
        try (Transaction transaction = new Transaction(0, empty)) {
            configure(new CommitBuilder(Lance.uri(aside), ArrowMemory.ALLOCATOR))
                    .execute(transaction)
                    .close();
            ObjectStore files = ObjectStore.local(table);
            for (String key : List.of(TRANSACTIONS + "0-" + transaction.uuid() + ".txn", ANCHOR_KEY)) {
                files.putIfAbsent(key, Files.readAllBytes(aside.resolve(key)));
            }
        } finally {
            try (Stream<Path> paths = Files.walk(aside)) {
                for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(path);
                }
            }
        }
    }

    private Dataset open(long version) {
        return Dataset.open(
                ArrowMemory.ALLOCATOR,
                Lance.uri(table),
                new ReadOptions.Builder().setVersion(version).build());
    }

    private void sync(String key) throws IOException {
        Folders.sync(table.resolve(key));
        Folders.syncParent(table.resolve(key));
    }

    private static CommitBuilder configure(CommitBuilder builder) {
        return builder.storageFormat("v" + Lance.FILE_FORMAT_MAJOR + "_" + Lance.FILE_FORMAT_MINOR)
                .skipAutoCleanup(true);
    }

    /** Leaves out the file's columns whose properties have been dropped. */
    private static FragmentMetadata describe(Fragment fragment, Set<Integer> properties) {
        DataFile file = fragment.file();
        IntArrayList fields = new IntArrayList();
        IntArrayList columnIndices = new IntArrayList();
        int columnIndex = 0;
        for (StoredColumn column : file.columns()) {
            for (int leaf = 0; leaf < column.leaves(); leaf++, columnIndex++) {
                if (properties.contains(column.property())) {
                    fields.add(ArrowSchemas.leafId(column.property(), leaf));
                    columnIndices.add(columnIndex);
                }
            }
        }
        var data = new org.lance.fragment.DataFile(
                file.name(),
                fields.toIntArray(),
                columnIndices.toIntArray(),
                Lance.FILE_FORMAT_MAJOR,
                Lance.FILE_FORMAT_MINOR,
                file.bytes(),
                null);
        DeletionFile deletions = fragment.deletedRows() == 0
                ? null
                : new DeletionFile(
                        fragment.deletionId(), ANCHOR, (long) fragment.deletedRows(), DeletionFileType.BITMAP, null);
        return new FragmentMetadata(fragment.id(), List.of(data), (long) file.rows(), deletions, null);
    }
}
