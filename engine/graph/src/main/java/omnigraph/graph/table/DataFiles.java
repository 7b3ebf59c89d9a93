package omnigraph.graph.table;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.cache.Derivation;
import omnigraph.graph.cache.DerivedCache;
import omnigraph.graph.index.Adjacency;
import omnigraph.graph.index.KeyIndex;
import omnigraph.graph.index.SortedIndex;
import omnigraph.storage.column.Column;
import omnigraph.storage.lance.DataFile;
import omnigraph.storage.lance.TableStore;
import omnigraph.storage.lance.TableVersion;
import org.jspecify.annotations.Nullable;

/** A graph's data files, and what can be derived from each. */
public final class DataFiles {
    private static final AtomicInteger SERIALS = new AtomicInteger();

    private final TableStore store;
    private final DerivedCache cache;
    private final long bufferBytes;
    private final Cache<Name, SharedFile> inUse;

    public DataFiles(TableStore store, DerivedCache cache, long bufferBytes) {
        this.store = store;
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

    /** Writes a file. Its columns stay cached, since whoever wrote them is about to check or index them. */
    public SharedFile write(EntityType type, List<Column> columns) {
        SharedFile file = share(store.write(type, columns));
        for (int i = 0; i < columns.size(); i++) {
            cache.offer(column(type, file, type.columns().get(i)), columns.get(i));
        }
        return file;
    }

    Derivation<Column> column(EntityType type, SharedFile file, Property column) {
        DataFile data = file.data();
        return new OfFile<>(file, Kind.COLUMN, List.of(column)) {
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
        SharedFile untracked = untracked(file);
        return new OfFile<>(file, Kind.INDEX, columns) {
            @Override
            public KeyIndex compute() {
                return KeyIndex.of(
                        columns.stream()
                                .map(property -> cache.borrow(column(type, untracked, property)))
                                .toList(),
                        columns.equals(Table.BY_ID));
            }

            @Override
            public long bytes(KeyIndex value) {
                return value.bytes();
            }
        };
    }

    Derivation<SortedIndex> sorted(EntityType type, SharedFile file, Property column) {
        SharedFile untracked = untracked(file);
        return new OfFile<>(file, Kind.SORTED, List.of(column)) {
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
        SharedFile untracked = untracked(file);
        return new OfFile<>(file, Kind.ADJACENCY, Table.byEnd(forward)) {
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

    /** A copy for a cache key to hold, which must not keep the file in use. */
    private static SharedFile untracked(SharedFile file) {
        return new SharedFile(file.data(), file.serial());
    }

    private void forget(int serial) {
        cache.removeIf(derivation -> derivation instanceof OfFile<?> derived && derived.serial == serial);
    }

    private enum Kind {
        COLUMN,
        INDEX,
        SORTED,
        ADJACENCY
    }

    /** Is known by ids alone, so a rename loses nothing that was cached. */
    private abstract static class OfFile<T> implements Derivation<T> {
        private final int serial;
        private final Kind kind;
        private final List<Property> columns;

        OfFile(SharedFile file, Kind kind, List<Property> columns) {
            this.serial = file.serial();
            this.kind = kind;
            this.columns = columns;
        }

        @Override
        public final boolean equals(Object other) {
            return other instanceof OfFile<?> that
                    && serial == that.serial
                    && kind == that.kind
                    && Table.sameColumns(columns, that.columns);
        }

        @Override
        public final int hashCode() {
            return (serial * 31 + kind.hashCode()) * 1021 + columns.getFirst().id();
        }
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
