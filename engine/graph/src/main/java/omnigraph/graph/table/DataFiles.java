package omnigraph.graph.table;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.cache.Derivation;
import omnigraph.graph.cache.DerivedCache;
import omnigraph.graph.index.Adjacency;
import omnigraph.graph.index.KeyIndex;
import omnigraph.graph.index.KeyTree;
import omnigraph.graph.index.SortedIndex;
import omnigraph.graph.table.OfFiles.Kind;
import omnigraph.storage.column.Column;
import omnigraph.storage.lance.DataFile;
import omnigraph.storage.lance.TableStore;
import omnigraph.storage.lance.TableVersion;
import omnigraph.storage.store.Concurrently;
import omnigraph.storage.store.ObjectStore;
import org.jspecify.annotations.Nullable;

/** A graph's data files, and what can be derived from each. */
public final class DataFiles {
    /** The key of a stored tree is this, its file's name, and for each of its columns a dash and a number. */
    public static final String KEY_TREES = "keys/";

    static final int BLOCK_ROWS = 128;

    /** About what the cache needs to hold any value, which counts for one of a few rows. */
    private static final int ENTRY_BYTES = 256;

    private static final AtomicInteger SERIALS = new AtomicInteger();

    private final TableStore store;
    private final ObjectStore objects;
    private final DerivedCache cache;
    private final long bufferBytes;
    private final Cache<Name, SharedFile> inUse;
    private final IndexBuilds builds = new IndexBuilds();

    public DataFiles(TableStore store, ObjectStore objects, DerivedCache cache, long bufferBytes) {
        this.store = store;
        this.objects = objects;
        this.bufferBytes = bufferBytes;
        this.cache = cache;
        // When no snapshot names a file any more, as after a compaction, its share of the budget goes back.
        this.inUse = Caffeine.newBuilder()
                .weakValues()
                .<Name, SharedFile>removalListener((name, _, _) -> forget(Objects.requireNonNull(name).serial))
                .build();
    }

    public TableStore store() {
        return store;
    }

    /** How much memory one write may fill with rows before it must move some to a file. */
    public long bufferBytes() {
        return bufferBytes;
    }

    public IndexBuilds builds() {
        return builds;
    }

    public ObjectStore objects() {
        return objects;
    }

    DerivedCache cache() {
        return cache;
    }

    /** What is derived from the version's files stays cached, budget allowing, as long as anyone holds the result. */
    public List<SharedFile> share(@Nullable TableVersion version) {
        return version == null
                ? List.of()
                : version.fragments().stream().map(part -> share(part.file())).toList();
    }

    private SharedFile share(DataFile data) {
        return inUse.get(new Name(data.name()), name -> new SharedFile(data, name.serial));
    }

    /** Writes a file and its key trees. Its columns stay cached, since they are likely to be read next. */
    public SharedFile write(EntityType type, List<Column> columns) {
        SharedFile file = share(store.write(type, columns));
        try {
            List<List<Property>> keys = storedKeys(type, file.data());
            List<byte[]> trees = keys.parallelStream()
                    .map(key -> KeyTree.of(key.stream()
                            .map(column -> columns.get(type.position(column)))
                            .toList()))
                    .toList();
            Concurrently.forEach(
                    IntStream.range(0, keys.size()).boxed().toList(),
                    i -> new StoredKeys(this, type, file, keys.get(i)).store(trees.get(i)));
        } catch (RuntimeException | Error failure) {
            discard(type, file);
            throw failure;
        }
        for (int i = 0; i < columns.size(); i++) {
            cache.offer(column(type, file, type.columns().get(i)), columns.get(i));
        }
        return file;
    }

    /** Removes a file that will never be published, and its key trees. */
    public void discard(EntityType type, SharedFile file) {
        storedKeys(type, file.data()).forEach(key -> new StoredKeys(this, type, file, key).discard());
        store.discard(type, file.data());
    }

    /** How many of the file's stored key trees differ from what its columns give. */
    public int checkKeyTrees(EntityType type, DataFile data, boolean rebuild) {
        int stale = 0;
        for (List<Property> key : storedKeys(type, data)) {
            stale += new StoredKeys(this, type, share(data), key).check(rebuild) ? 0 : 1;
        }
        return stale;
    }

    private static List<List<Property>> storedKeys(EntityType type, DataFile file) {
        return StoredKeys.existFor(file) ? Table.checkedKeys(type) : List.of();
    }

    /** Whole columns, for one who reads them once. */
    List<Column> borrow(EntityType type, SharedFile file, List<Property> columns) {
        return columns.stream()
                .map(column -> cache.borrow(column(type, file, column)))
                .toList();
    }

    /** The {@link #BLOCK_ROWS} values of a column among which is the one at this offset. */
    Column block(EntityType type, SharedFile file, Property column, int offset) {
        DataFile data = file.data();
        int from = offset - offset % BLOCK_ROWS;
        return cache.get(
                new OfFiles<Column>(Kind.COLUMN_BLOCK, from, List.of(column), file.serial()) {
                    @Override
                    public Column compute() {
                        return store.read(type, data, column, from, Math.min(data.rows(), from + BLOCK_ROWS));
                    }

                    @Override
                    public long bytes(Column value) {
                        return value.bytes();
                    }
                },
                Blocking.ALLOWED);
    }

    /** The values at these offsets, which ascend. Every subscriber to a feed asks for the same ones. */
    Derivation<Column> taken(EntityType type, SharedFile file, Property column, int[] offsets) {
        DataFile data = file.data();
        return new OfFiles<>(Kind.COLUMN_ROWS, IntList.of(offsets), List.of(column), file.serial()) {
            @Override
            public Column compute() {
                return store.take(type, data, column, offsets);
            }

            @Override
            public long bytes(Column value) {
                return value.bytes() + (long) Integer.BYTES * offsets.length + ENTRY_BYTES;
            }
        };
    }

    Derivation<Column> column(EntityType type, SharedFile file, Property column) {
        DataFile data = file.data();
        return new OfFiles<>(Kind.COLUMN, List.of(column), file.serial()) {
            @Override
            public Column compute() {
                return store.read(type, data, column);
            }

            @Override
            public long bytes(Column value) {
                return value.bytes();
            }
        };
    }

    Derivation<KeyIndex> index(EntityType type, SharedFile file, List<Property> columns) {
        SharedFile untracked = file.untracked();
        return new OfFiles<>(Kind.INDEX, columns, file.serial()) {
            @Override
            public KeyIndex compute() {
                return KeyIndex.of(borrow(type, untracked, columns), columns.equals(Table.BY_ID));
            }

            @Override
            public long bytes(KeyIndex value) {
                return value.bytes();
            }
        };
    }

    Derivation<SortedIndex> sorted(EntityType type, SharedFile file, Property column) {
        SharedFile untracked = file.untracked();
        return new OfFiles<>(Kind.SORTED, List.of(column), file.serial()) {
            @Override
            public SortedIndex compute() {
                return new SortedIndex(cache.get(column(type, untracked, column), Blocking.ALLOWED));
            }

            @Override
            public long bytes(SortedIndex value) {
                return value.bytes();
            }
        };
    }

    Derivation<Adjacency> adjacency(EntityType type, SharedFile file, boolean forward) {
        SharedFile untracked = file.untracked();
        return new OfFiles<>(Kind.ADJACENCY, Table.byEnd(forward), file.serial()) {
            @Override
            public Adjacency compute() {
                return new Adjacency(
                        cache.get(index(type, untracked, Table.byEnd(forward)), Blocking.ALLOWED),
                        cache.get(index(type, untracked, Table.byEnd(!forward)), Blocking.ALLOWED));
            }

            @Override
            public long bytes(Adjacency value) {
                return value.bytes();
            }
        };
    }

    static Derivation<AtomicLongArray> spans(SharedFile nodes, SharedFile edges, boolean forward) {
        return notes(Kind.SPANS, forward, nodes.data().rows(), nodes.serial(), edges.serial());
    }

    static Derivation<AtomicLongArray> neighbourCounts(SharedFile nodes, SharedFile[] edges, boolean forward) {
        int[] serials = new int[edges.length + 1];
        Arrays.setAll(serials, i -> (i == 0 ? nodes : edges[i - 1]).serial());
        return notes(Kind.NEIGHBOUR_COUNTS, forward, nodes.data().rows(), serials);
    }

    /** Starts empty: see {@link NodeNotes}. */
    private static Derivation<AtomicLongArray> notes(Kind kind, boolean forward, int nodes, int... serials) {
        return new OfFiles<>(kind, Table.byEnd(forward), serials) {
            @Override
            public AtomicLongArray compute() {
                return new AtomicLongArray(nodes);
            }

            @Override
            public long bytes(AtomicLongArray value) {
                return (long) Long.BYTES * nodes;
            }
        };
    }

    private void forget(int serial) {
        cache.removeIf(derivation -> derivation instanceof OfFiles<?> derived && derived.dependsOn(serial));
    }

    /** A file's name, which carries its serial to the removal listener. */
    private static final class Name {
        private final String name;
        private final int serial = SERIALS.incrementAndGet();

        Name(String name) {
            this.name = name;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Name that && name.equals(that.name);
        }

        @Override
        public int hashCode() {
            return name.hashCode();
        }
    }
}
