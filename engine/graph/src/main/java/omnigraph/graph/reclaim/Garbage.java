package omnigraph.graph.reclaim;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.type.BlobValue;
import omnigraph.graph.reclaim.CleanupResult.Kind;
import omnigraph.graph.state.Checkpoints;
import omnigraph.graph.table.DataFiles;
import omnigraph.graph.table.StoredIndex;
import omnigraph.storage.Storage;
import omnigraph.storage.blob.BlobStore;
import omnigraph.storage.lance.TableStore;
import omnigraph.storage.lance.TableVersion;
import omnigraph.storage.paged.PagedMap;
import omnigraph.storage.store.ObjectStore;
import omnigraph.storage.store.ObjectStore.Item;

/** What the store held when a cleanup began, less all that has been found in use. Nothing is ever added. */
final class Garbage implements Needs.Visitor {
    /** A key tree, a search index or the claim on one. */
    private static final Pattern DERIVED = Pattern.compile("[a-z]+/(.+\\.lance)(-\\d+)+(\\.[a-z0-9]+)*");

    private static final Pattern BLOB = Pattern.compile(BlobStore.FOLDER + "[0-9A-Z]{26}");

    private final ObjectStore objects;
    private final TableStore tables;
    private final ObjectStore scratch;

    // By key.
    private final Map<String, Item> tableFiles;
    private final Map<String, Item> blobs;

    private final List<Item> derived;
    private final Set<String> dataFilesInUse = new HashSet<>();

    /** A cleanup writes the ledger and the receipts anew, so it needs none of these. */
    private final List<Item> checkpoints;

    private final List<Item> unfinished;
    private final List<Item> scratchFiles;

    Garbage(Storage storage) {
        objects = storage.objects();
        tables = storage.tables();
        scratch = ObjectStore.local(storage.scratch());
        tableFiles = list(TableStore.FOLDER, tables::isDisposable);
        blobs = list(BlobStore.FOLDER, BLOB.asMatchPredicate());
        derived = new ArrayList<>(objects.inventory(DataFiles.KEY_TREES));
        derived.addAll(objects.inventory(StoredIndex.FOLDER));
        checkpoints = listCheckpoints();
        unfinished = objects.inventory(ObjectStore.UNFINISHED);
        scratchFiles = scratch.inventory("");
    }

    @Override
    public void version(EntityType type, TableVersion version) {
        tables.keys(type, version).forEach(tableFiles::remove);
        version.fragments()
                .forEach(fragment -> dataFilesInUse.add(fragment.file().name()));
    }

    @Override
    public void blob(BlobValue.Managed value) {
        blobs.remove(BlobStore.FOLDER + value.object());
    }

    long checkpointBytes() {
        return bytes(checkpoints);
    }

    /** The same, as the store is now. */
    long checkpointBytesNow() {
        return bytes(listCheckpoints());
    }

    Map<Kind, Long> bytesByKind(long historyBytes) {
        Map<Kind, Long> bytes = new EnumMap<>(Kind.class);
        bytes.put(Kind.TABLES, bytes(tableFiles.values()) + bytes(unusedDerived()));
        bytes.put(Kind.BLOBS, bytes(blobs.values()));
        bytes.put(Kind.HISTORY, historyBytes);
        bytes.put(Kind.TEMPORARY, bytes(unfinished) + bytes(scratchFiles));
        return Collections.unmodifiableMap(bytes);
    }

    void delete() {
        objects.sweep(checkpoints);
        objects.sweep(List.copyOf(tableFiles.values()));
        objects.sweep(unusedDerived());
        objects.sweep(List.copyOf(blobs.values()));
        objects.sweep(unfinished);
        scratch.sweep(scratchFiles);
    }

    private List<Item> unusedDerived() {
        return derived.stream()
                .filter(item -> {
                    Matcher name = DERIVED.matcher(item.key());
                    return name.matches() && !dataFilesInUse.contains(name.group(1));
                })
                .toList();
    }

    private List<Item> listCheckpoints() {
        List<Item> items = new ArrayList<>(objects.inventory(Checkpoints.ROOTS));
        items.addAll(objects.inventory(PagedMap.FOLDER));
        return items;
    }

    private Map<String, Item> list(String folder, Predicate<String> isOurs) {
        Map<String, Item> items = new HashMap<>();
        objects.inventory(folder).stream()
                .filter(item -> isOurs.test(item.key()))
                .forEach(item -> items.put(item.key(), item));
        return items;
    }

    private static long bytes(Collection<Item> items) {
        return items.stream().mapToLong(Item::bytes).sum();
    }
}
