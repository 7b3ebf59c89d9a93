package omnigraph.graph.table;

import io.vavr.collection.Vector;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import omnigraph.compiler.catalog.Constraints;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Scalar;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.index.Key;
import omnigraph.storage.lance.Fragment;
import omnigraph.storage.lance.TableVersion;
import omnigraph.storage.store.Concurrently;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** The rows of one type in one state. */
public final class Table {
    public static final int NO_ROW = -1;
    public static final List<Property> BY_ID = List.of(Property.ID);

    private static final List<Property> BY_SOURCE = List.of(Property.SOURCE);
    private static final List<Property> BY_TARGET = List.of(Property.TARGET);
    /** Row numbers are ints, and the overlay needs some. */
    private static final int MAX_FILE_ROWS = 2_000_000_000;

    final DataFiles dataFiles;
    final SharedFile[] files;
    /** The first row of each file, and last that of the overlay. */
    final int[] starts;

    final RowSet dead;
    final Overlay overlay;
    private final EntityType type;
    /** The last of the overlay. Only nodes can be searched, so that of an edge type stays the first. */
    private final Stretch stretch;

    private Table(
            EntityType type,
            DataFiles dataFiles,
            SharedFile[] files,
            int[] starts,
            RowSet dead,
            Overlay overlay,
            Stretch stretch) {
        this.type = type;
        this.stretch = stretch;
        this.dataFiles = dataFiles;
        this.files = files;
        this.starts = starts;
        this.dead = dead;
        this.overlay = overlay;
    }

    /** The rows of a Lance version; none, for a table that has never had one. */
    public static Table open(EntityType type, @Nullable TableVersion version, DataFiles dataFiles) {
        Table whole = of(type, dataFiles.share(version), dataFiles);
        if (version == null) {
            return whole;
        }
        List<Fragment> fragments = version.fragments();
        List<Integer> thinned = IntStream.range(0, fragments.size())
                .filter(file -> fragments.get(file).deletedRows() > 0)
                .boxed()
                .toList();
        List<RoaringBitmap> bitmaps =
                Concurrently.map(thinned, file -> dataFiles.store().deleted(type, version, fragments.get(file)));
        RowSet.Builder dead = RowSet.EMPTY.toBuilder();
        for (int i = 0; i < thinned.size(); i++) {
            int start = whole.starts[thinned.get(i)];
            bitmaps.get(i).forEach((int offset) -> dead.add(start + offset));
        }
        RowSet deleted = dead.build();
        return whole.with(deleted, whole.overlay, new Stretch(deleted));
    }

    /** Every row of these files. */
    public static Table of(EntityType type, List<SharedFile> files, DataFiles dataFiles) {
        long rows = files.stream().mapToLong(file -> file.data().rows()).sum();
        if (rows > MAX_FILE_ROWS) {
            throw GraphException.limitExceeded("table_max_rows", MAX_FILE_ROWS, rows);
        }
        int[] starts = new int[files.size() + 1];
        for (int file = 0; file < files.size(); file++) {
            starts[file + 1] = starts[file] + files.get(file).data().rows();
        }
        return new Table(
                type,
                dataFiles,
                files.toArray(SharedFile[]::new),
                starts,
                RowSet.EMPTY,
                Overlay.empty(type),
                new Stretch(RowSet.EMPTY));
    }

    /** The column that holds the near end of an edge, when it is walked in this direction. */
    public static List<Property> byEnd(boolean forward) {
        return forward ? BY_SOURCE : BY_TARGET;
    }

    /** The keys by which writes are checked and placed. Files have a {@link omnigraph.graph.index.KeyTree} for each. */
    static List<List<Property>> checkedKeys(EntityType type) {
        Constraints constraints = type.constraints();
        return Stream.of(
                        type.columns().stream().filter(Property::isSystem).map(List::of),
                        constraints.uniques().stream(),
                        Stream.of(constraints.key()).filter(key -> !key.isEmpty()))
                .flatMap(keys -> keys)
                .map(key -> canonical(type, key))
                .distinct()
                .toList();
    }

    /** A key of one String is the id, letter for letter, so the two share an index. */
    static List<Property> canonical(EntityType type, List<Property> columns) {
        boolean isId = columns.size() == 1
                && columns.getFirst().type() == Scalar.STRING
                && sameColumns(columns, type.constraints().key());
        return isId ? BY_ID : columns;
    }

    static boolean sameColumns(List<Property> first, List<Property> second) {
        boolean same = first.size() == second.size();
        for (int i = 0; same && i < first.size(); i++) {
            same = first.get(i).id() == second.get(i).id();
        }
        return same;
    }

    public EntityType type() {
        return type;
    }

    /** Every row number is below this. */
    public int rowLimit() {
        return overlayStart() + overlay.size();
    }

    public int liveRows() {
        return rowLimit() - dead.size();
    }

    public boolean isLive(int row) {
        return !dead.contains(row);
    }

    /** Appends the live rows from {@code from} up to {@code to}. */
    public void addLive(int from, int to, IntArrayList out) {
        int size = out.size();
        out.size(size + to - from);
        int[] rows = out.elements();
        if (dead.size() == 0) {
            for (int i = 0; i < to - from; i++) {
                rows[size + i] = from + i;
            }
            return;
        }
        for (int row = from; row < to; row++) {
            if (isLive(row)) {
                rows[size++] = row;
            }
        }
        out.size(size);
    }

    /** The first row past the file that holds this one, or past the overlay. */
    public int endOfFile(int row) {
        return row < overlayStart() ? starts[fileOf(row) + 1] : rowLimit();
    }

    public RoaringBitmap live() {
        return live(0, rowLimit());
    }

    RoaringBitmap live(int from, int to) {
        RoaringBitmap live = RoaringBitmap.bitmapOfRange(from, to);
        RoaringBitmap gone = new RoaringBitmap();
        dead.forEach(from, to, gone::add);
        live.andNot(gone);
        return live;
    }

    /** Whether this is the other table after so many more changes, in the same files. */
    @SuppressWarnings({"ArrayEquals", "ReferenceEquality"}) // Only a table's successors share its array.
    public boolean isSuccessorOf(Table earlier, int changes) {
        return files == earlier.files && overlay.size() == earlier.overlay.size() + changes;
    }

    /** Whether the two are one row of one file, and so equal without being read. */
    public boolean isSameRow(int row, Table other, int otherRow) {
        if (row >= overlayStart() || otherRow >= other.overlayStart()) {
            return false;
        }
        int file = fileOf(row);
        int otherFile = other.fileOf(otherRow);
        return row - starts[file] == otherRow - other.starts[otherFile]
                && files[file]
                        .data()
                        .name()
                        .equals(other.files[otherFile].data().name());
    }

    /** How many of its rows fill the memory that one write may hold, going by their mean size. */
    public long rowsPerBuffer() {
        long bytes = Stream.of(files).mapToLong(file -> file.data().heapBytes()).sum();
        return dataFiles.bufferBytes() / (bytes / Math.max(1, overlayStart()) + 1);
    }

    /** Whether the cache can hold this column of every file at once. */
    public boolean fitsCache(Property column) {
        long bytes = 0;
        for (SharedFile file : files) {
            bytes += file.data().heapBytes(column);
        }
        return bytes <= dataFiles.cache().budgetBytes();
    }

    /** Whether any of the overlay's last {@code count} changes is to this id. */
    public boolean hasChanged(Key id, int count) {
        return overlay.latest(id) >= overlay.size() - count;
    }

    public Vector<Change> changes() {
        return overlay.changes();
    }

    public List<FileRows> fileRows() {
        List<FileRows> all = new ArrayList<>(files.length);
        for (int file = 0; file < files.length; file++) {
            all.add(new FileRows(this, file));
        }
        return all;
    }

    /** Those that make up a node table's overlay, newest first, and last the empty one. */
    public List<Stretch> stretches() {
        return stretch.cover();
    }

    public TableReader reader(Blocking blocking) {
        return new TableReader(this, blocking, false);
    }

    /** A reader that, of what is not cached, reads only the parts that it needs: see {@link Rent}. */
    public TableReader probe() {
        return new TableReader(this, Blocking.ALLOWED, true);
    }

    /** This table after the changes. Its rows keep their numbers. */
    public Table apply(Iterable<Change> changes) {
        TableReader reader = probe();
        int overlayStart = overlayStart();
        RowSet.Builder nowDead = dead.toBuilder();
        Overlay grown = overlay;
        Stretch last = stretch;
        for (Change change : changes) {
            int previous = NO_ROW;
            if (change.kind() != Change.Kind.INSERT) {
                Key id = Key.of(change.id());
                int offset = grown.latest(id);
                boolean inOverlay = offset != Overlay.ABSENT && !nowDead.contains(overlayStart + offset);
                previous = inOverlay ? overlayStart + offset : reader.findInFiles(id);
                if (previous != NO_ROW && nowDead.contains(previous)) {
                    previous = NO_ROW;
                } else if (previous != NO_ROW) {
                    nowDead.add(previous);
                }
            }
            if (type instanceof EntityType.NodeType) {
                last = new Stretch(last, previous);
            }
            if (change.kind() == Change.Kind.DELETE) {
                nowDead.add(overlayStart + grown.size());
            }
            grown = grown.append(change, offset -> nowDead.contains(overlayStart + offset));
        }
        return with(nowDead.build(), grown, last);
    }

    /** This table less some rows. Nothing in its overlay says so: it is fit only to be written as a Lance version. */
    public Table without(RoaringBitmap rows) {
        RowSet.Builder nowDead = dead.toBuilder();
        rows.forEach((int row) -> nowDead.add(row));
        return with(nowDead.build(), overlay, stretch);
    }

    /** This table and every row of more files, which move the overlay's rows up. Also fit only to be written. */
    public Table withFiles(List<SharedFile> more) {
        Table wider = of(type, Stream.concat(Stream.of(files), more.stream()).toList(), dataFiles);
        int shift = wider.overlayStart() - overlayStart();
        RowSet.Builder nowDead = RowSet.EMPTY.toBuilder();
        dead.forEach(0, rowLimit(), row -> nowDead.add(row < overlayStart() ? row : row + shift));
        return wider.with(nowDead.build(), overlay, stretch);
    }

    boolean hasTrees(List<Property> columns) {
        return checkedKeys(type).stream().anyMatch(key -> sameColumns(key, columns));
    }

    StoredKeys keys(int file, List<Property> columns) {
        return new StoredKeys(dataFiles, type, files[file], columns);
    }

    /** Appends the overlay's live rows that have this key in these canonical columns. */
    void lookupInOverlay(List<Property> columns, Key key, IntArrayList out) {
        overlay.lookup(columns, key, offset -> {
            if (isLive(overlayStart() + offset)) {
                out.add(overlayStart() + offset);
            }
        });
    }

    /** The first row past those of the files. */
    public int overlayStart() {
        return starts[files.length];
    }

    /** Which file holds the row; {@code files.length} for the overlay. */
    int fileOf(int row) {
        int found = Arrays.binarySearch(starts, row);
        return found >= 0 ? found : -found - 2;
    }

    private Table with(RowSet newDead, Overlay newOverlay, Stretch newStretch) {
        return new Table(type, dataFiles, files, starts, newDead, newOverlay, newStretch);
    }
}
