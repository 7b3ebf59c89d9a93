package omnigraph.graph.export;

import static java.util.Comparator.comparing;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.error.Suggestions;
import omnigraph.compiler.type.Values;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.reclaim.Lease;
import omnigraph.graph.state.Head;
import omnigraph.graph.table.Slice;
import omnigraph.storage.blob.BlobStore;
import omnigraph.storage.store.Failures;
import org.jspecify.annotations.Nullable;

/** The records of one snapshot, piece by piece. For one thread at a time; closing frees its scratch file and its lease. */
public final class Export implements AutoCloseable {
    /** How much of a table is decoded at once. */
    public static final long SLICE_BYTES = 4L << 20;

    private static final int PIECE_BYTES = 128 << 10;

    private final Deque<SortedTable> tables = new ArrayDeque<>();
    private final Text text = new Text();
    private final Pieces pieces;
    private final Path scratch;
    private final Lease lease;
    private final long memoryBytes;

    /** Fails if a name is no type's. Without names, it exports all types. */
    public Export(
            Head head, Collection<String> typeNames, BlobStore blobs, Path scratch, long sliceBytes, Lease lease) {
        this(head, named(head.catalog(), typeNames), blobs, scratch, sliceBytes, lease);
    }

    public Export(
            Head head, Predicate<EntityType> wanted, BlobStore blobs, Path scratch, long sliceBytes, Lease lease) {
        this.lease = lease;
        this.scratch = scratch;
        this.pieces = new Pieces(text, blobs, PIECE_BYTES);
        long most = 0;
        for (EntityType type : select(head.catalog(), wanted)) {
            List<Slice> slices = Slice.of(head.table(type, Blocking.ALLOWED), sliceBytes);
            tables.add(new SortedTable(type, slices, scratch, text));
            most = Math.max(most, SortedTable.memoryBytes(slices));
        }
        // The text, the piece being made, and one on its way out.
        memoryBytes = most + 4L * PIECE_BYTES;
    }

    /** About the most heap that it will hold. */
    public long memoryBytes() {
        return memoryBytes;
    }

    /**
     * Does a short stretch of work and returns the bytes that it made, which the caller owns. A piece may end within a
     * record, and is empty while a table is being sorted.
     */
    public byte[] next() {
        try {
            if (pieces.isDrained()) {
                pieces.reset();
                fill();
            }
            return pieces.next();
        } catch (IOException e) {
            throw Failures.failed("sort an export in", scratch, e);
        }
    }

    public boolean isDone() {
        return tables.isEmpty() && pieces.isDrained();
    }

    /** All that is left. */
    public void writeTo(OutputStream out) throws IOException {
        while (!isDone()) {
            out.write(next());
        }
    }

    @Override
    public void close() {
        lease.close();
        pieces.close();
        tables.forEach(SortedTable::close);
    }

    private void fill() throws IOException {
        while (!tables.isEmpty() && text.weight() < PIECE_BYTES) {
            SortedTable table = tables.getFirst();
            if (table.sortSome()) {
                return;
            }
            if (!table.writeUpTo(PIECE_BYTES)) {
                tables.removeFirst().close();
            }
        }
    }

    private static Predicate<EntityType> named(Catalog catalog, Collection<String> names) {
        Set<Integer> chosen = new HashSet<>();
        for (String name : names) {
            @Nullable EntityType node = catalog.node(name);
            @Nullable EntityType edge = catalog.edge(name);
            if (node == null && edge == null) {
                String closest =
                        Suggestions.didYouMean(name, catalog.types().stream().map(EntityType::name));
                throw GraphException.invalidInput(
                        "there is no type " + Values.describe(name) + (closest == null ? "" : "; " + closest));
            }
            if (node != null) {
                chosen.add(node.id());
            }
            // An edge type answers to any case, but not to what is exactly a node type's name.
            if (edge != null && (node == null || edge.name().equals(name))) {
                chosen.add(edge.id());
            }
        }
        return type -> names.isEmpty() || chosen.contains(type.id());
    }

    /** Node types, then edge types, each by name. */
    private static List<EntityType> select(Catalog catalog, Predicate<EntityType> wanted) {
        return Stream.of(catalog.nodes(), catalog.edges())
                .<EntityType>flatMap(types -> types.stream().sorted(comparing(EntityType::name)))
                .filter(wanted)
                .toList();
    }
}
