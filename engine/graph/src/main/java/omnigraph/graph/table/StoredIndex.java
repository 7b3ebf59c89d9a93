package omnigraph.graph.table;

import static java.nio.file.StandardOpenOption.READ;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Future;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.cache.Derivation;
import omnigraph.storage.store.DiskFile;
import omnigraph.storage.store.Format;
import omnigraph.storage.store.LocalFile;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The search index of one column of one data file, which every version, branch and process shares. No commit names it,
 * so one that is missing or damaged is simply built again.
 */
public final class StoredIndex<T> {
    /** A key is this, the file's name, a dash, the property's id, a dot and the kind's name. */
    public static final String FOLDER = "indexes/";

    private static final Format FORMAT = new Format("OGIX");

    private final DataFiles files;
    private final EntityType type;
    private final SharedFile file;
    private final Property column;
    private final IndexKind<T> kind;

    /** An index, and whether this process had to build it. */
    public record Outcome<T>(T index, boolean built) {}

    StoredIndex(DataFiles files, EntityType type, SharedFile file, Property column, IndexKind<T> kind) {
        this.files = files;
        this.type = type;
        this.file = file.untracked();
        this.column = column;
        this.kind = kind;
    }

    public Property column() {
        return column;
    }

    public IndexKind<T> kind() {
        return kind;
    }

    public boolean isWorthStoring() {
        return kind.suits(column, file.data());
    }

    /** Whether this process has searched the property, in any file. */
    public boolean wasSearched() {
        return files.builds().wasSearched(column);
    }

    /** Null if it is not in the store, in which case its build is under way. */
    public @Nullable T ifBuilt(Blocking blocking) {
        files.builds().markSearched(column);
        Optional<T> index = files.cache().get(cached(), blocking);
        if (index.isEmpty()) {
            var _ = files.builds().start(this, kind.isAwaited());
        }
        return index.orElse(null);
    }

    /** Waits for the build if need be, for as long as {@code checkWanted} does not throw. The build goes on regardless. */
    public T await(Blocking blocking, Runnable checkWanted) {
        Optional<T> index = files.cache().get(cached(), blocking);
        if (index.isPresent()) {
            return index.get();
        }
        blocking.check();
        return IndexBuilds.await(start(true), checkWanted).index();
    }

    /** Makes sure that an intact index is stored. {@code urgent} work does not wait for other builds. */
    public Future<Outcome<T>> start(boolean urgent) {
        return files.builds().start(this, urgent);
    }

    /** Empty if it is not stored. */
    public OptionalLong storedBytes() {
        return files.objects().size(key());
    }

    public boolean isDamaged() {
        byte[] stored = files.objects().get(key());
        return stored != null && open(stored) == null;
    }

    public void discard() {
        files.objects().delete(key());
    }

    String key() {
        return FOLDER + file.data().name() + "-" + column.id() + "." + kind.name();
    }

    /** Reads the index from the store, or waits for the process that is building it, or builds it. */
    Outcome<T> obtain(Runnable checkWanted) {
        T index = load();
        Outcome<T> outcome = index == null ? null : new Outcome<>(index, false);
        if (outcome == null) {
            try (Claim claim = Claim.take(files.objects(), key(), checkWanted)) {
                index = load();
                outcome = new Outcome<>(index == null ? buildAndStore(claim::keep) : index, index == null);
            }
        }
        files.cache().offer(cached(), Optional.of(outcome.index));
        return outcome;
    }

    private T buildAndStore(Runnable checkWanted) {
        byte[] bytes = build(checkWanted);
        try {
            files.objects().replace(key(), FORMAT.wrap(bytes));
        } catch (GraphException failure) {
            LoggerFactory.getLogger(StoredIndex.class)
                    .warn("Could not store {}; it will be built again when needed", key(), failure);
        }
        return kind.open(ByteBuffer.wrap(bytes));
    }

    private byte[] build(Runnable checkWanted) {
        return kind.build(files.borrow(type, file, List.of(column)).getFirst(), checkWanted);
    }

    private @Nullable T load() {
        byte[] stored = files.objects().get(key());
        return stored == null ? null : open(stored);
    }

    /** The same through the disk cache. Any intact index of the file will do, even one that has since been replaced. */
    private @Nullable T loadCopy() {
        try (LocalFile copy = files.objects().localFile(key());
                DiskFile file = DiskFile.open(copy.path(), READ)) {
            ByteBuffer stored = ByteBuffer.allocate(Math.toIntExact(file.size()));
            file.read(stored, 0);
            T index = open(stored.array());
            if (index == null) {
                files.objects().forget(key());
            }
            return index;
        } catch (IOException _) {
            return load();
        } catch (GraphException failure) {
            return switch (failure.code()) {
                case CORRUPT -> null;
                case STORAGE_FULL -> load();
                default -> throw failure;
            };
        }
    }

    private @Nullable T open(byte[] stored) {
        ByteBuffer envelope = ByteBuffer.wrap(stored);
        return FORMAT.isIntact(envelope) ? kind.open(FORMAT.body(envelope, key())) : null;
    }

    /** Empty while the index is not stored, so that searches do not ask the store again and again. */
    private Derivation<Optional<T>> cached() {
        return new OfFiles<>(OfFiles.Kind.SEARCH_INDEX, kind.name(), List.of(column), file.serial()) {
            @Override
            public Optional<T> compute() {
                return Optional.ofNullable(isWorthStoring() ? loadCopy() : kind.open(ByteBuffer.wrap(build(() -> {}))));
            }

            @Override
            public long bytes(Optional<T> value) {
                return value.map(kind::bytes).orElse(0L);
            }
        };
    }
}
