package omnigraph.storage.lance;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.storage.lance.DataFile.StoredColumn;
import omnigraph.storage.store.Concurrently;
import omnigraph.storage.store.Failures;
import omnigraph.storage.store.ObjectStore;
import omnigraph.storage.store.Scratch;
import org.jspecify.annotations.Nullable;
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
 * the anchor, and every other version overwrites that. None depends on another, whatever the schema has been. So Lance
 * is shown a scratch folder that holds just the one manifest that it needs.
 */
final class Manifests {
    static final long ANCHOR = 1;

    private static final String VERSIONS = "_versions/";
    private static final String TRANSACTIONS = "_transactions/";

    /** Lance names linear versions by counting down from the largest unsigned number. */
    private static final String ANCHOR_KEY = VERSIONS + Long.toUnsignedString(~ANCHOR) + ".manifest";

    /** The files of the anchor, which is the same for every table, with its manifest last. */
    private static @Nullable List<Map.Entry<String, byte[]>> anchorFiles;

    private final ObjectStore store;
    private final String table;
    private final Path scratch;

    Manifests(ObjectStore store, String table, Path scratch) {
        this.store = store;
        this.table = table;
        this.scratch = scratch;
    }

    long commit(EntityType type, List<Fragment> fragments) {
        Set<Integer> properties = type.columns().stream().map(Property::id).collect(Collectors.toSet());
        return Lance.call("commit to", table, () -> {
            Overwrite overwrite = Overwrite.builder()
                    .schema(ArrowSchemas.of(type.columns()))
                    .fragments(fragments.stream()
                            .map(fragment -> describe(fragment, properties))
                            .toList())
                    .build();
            var anchorFiles = anchorFiles(scratch);
            try (Scratch folder = Scratch.in(scratch);
                    Dataset anchor = open(
                            folder, ANCHOR, ANCHOR_KEY, anchorFiles.getLast().getValue());
                    Transaction transaction = new Transaction(ANCHOR, overwrite);
                    Dataset committed =
                            configure(new CommitBuilder(anchor)).detached(true).execute(transaction)) {
                long version = committed.version();
                Concurrently.run(
                        () -> storeNew(folder, manifestKey(version)),
                        () -> storeNew(folder, transactionKey(ANCHOR, transaction)),
                        () -> storeAnchor(anchorFiles));
                return version;
            }
        });
    }

    boolean hasSchemaOf(EntityType type, long version) {
        return read(
                version,
                dataset -> dataset.getLanceSchema().fields().stream()
                        .map(field -> Map.entry(ArrowSchemas.propertyOf(field.getId()), field.getName()))
                        .toList()
                        .equals(type.columns().stream()
                                .map(column -> Map.entry(column.id(), ArrowSchemas.name(column)))
                                .toList()));
    }

    /** The objects that Lance wrote for a version. */
    List<String> keys(long version) {
        return read(version, dataset -> {
            try (Transaction transaction = dataset.readTransaction().orElseThrow()) {
                return List.of(inTable(manifestKey(version)), inTable(transactionKey(ANCHOR, transaction)));
            }
        });
    }

    private <T> T read(long version, Function<Dataset, T> question) {
        String key = inTable(manifestKey(version));
        byte[] manifest = store.get(key);
        if (manifest == null) {
            throw Failures.missing(key);
        }
        return Lance.call("read", key, () -> {
            try (Scratch folder = Scratch.in(scratch);
                    Dataset dataset = open(folder, version, manifestKey(version), manifest)) {
                return question.apply(dataset);
            }
        });
    }

    private void storeNew(Scratch folder, String key) {
        if (!store.putFile(inTable(key), folder.path().resolve(key))) {
            throw new IllegalStateException("the random name " + key + " is taken");
        }
    }

    /** A rival's anchor is as good as ours. */
    private void storeAnchor(List<Map.Entry<String, byte[]>> files) {
        if (store.size(inTable(ANCHOR_KEY)).isEmpty()) {
            files.forEach(file -> store.putIfAbsent(inTable(file.getKey()), file.getValue()));
        }
    }

    private String inTable(String key) {
        return table + "/" + key;
    }

    private static String manifestKey(long version) {
        return VERSIONS + "d" + Long.toUnsignedString(version) + ".manifest";
    }

    private static String transactionKey(long base, Transaction transaction) {
        return TRANSACTIONS + base + "-" + transaction.uuid() + ".txn";
    }

    private static synchronized List<Map.Entry<String, byte[]>> anchorFiles(Path scratch) throws IOException {
        if (anchorFiles == null) {
            Overwrite empty = Overwrite.builder()
                    .schema(ArrowSchemas.of(List.of(Property.ID)))
                    .fragments(List.of())
                    .build();
            try (Scratch folder = Scratch.in(scratch);
                    Transaction transaction = new Transaction(0, empty)) {
                Path path = Files.createDirectory(folder.path());
                configure(new CommitBuilder(Lance.uri(path), ArrowMemory.ALLOCATOR))
                        .execute(transaction)
                        .close();
                String key = transactionKey(0, transaction);
                anchorFiles = List.of(
                        Map.entry(key, Files.readAllBytes(path.resolve(key))),
                        Map.entry(ANCHOR_KEY, Files.readAllBytes(path.resolve(ANCHOR_KEY))));
            }
        }
        return anchorFiles;
    }

    private static Dataset open(Scratch folder, long version, String key, byte[] manifest) throws IOException {
        Files.createDirectories(folder.path().resolve(VERSIONS));
        Files.write(folder.path().resolve(key), manifest);
        return Dataset.open(
                ArrowMemory.ALLOCATOR,
                Lance.uri(folder.path()),
                new ReadOptions.Builder().setVersion(version).build());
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
