package omnigraph.storage.lance;

import java.nio.file.Path;
import java.util.List;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.storage.column.Column;
import omnigraph.storage.store.ObjectStore;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** The tables of one graph. Every method blocks, and may be called from any thread of any number of processes. */
public interface TableStore {
    /** Where the tables lie among the graph's objects. */
    String FOLDER = "tables/";

    /** Touches the disk only when it is used. */
    static TableStore local(Path root) {
        return on(ObjectStore.local(root), root.resolve("scratch"));
    }

    /** {@code objects} has local files, and can take over those in {@code scratch} without copying them. */
    static TableStore on(ObjectStore objects, Path scratch) {
        return new LanceTables(objects, scratch);
    }

    /** The folder of the type's dataset, under the graph's. */
    static String path(EntityType type) {
        return FOLDER + type.id();
    }

    /** Writes a file that belongs to no version yet. The columns are those of the type, in order, and not empty. */
    DataFile write(EntityType type, List<Column> columns);

    /** Every row of one column, deleted or not. All are null if the property is younger than the file. */
    Column read(EntityType type, DataFile file, Property column);

    /** The same for the rows from {@code from} up to {@code to}. */
    Column read(EntityType type, DataFile file, Property column, int from, int to);

    /** The same for distinct columns, at far less cost than one by one. */
    List<Column> read(EntityType type, DataFile file, List<Property> columns, int from, int to);

    /** One column of the rows at these offsets, which ascend. There is at least one. */
    Column take(EntityType type, DataFile file, Property column, int[] offsets);

    /** Makes a version of exactly these parts, in this order. It shares what it can with {@code base}. */
    TableVersion commit(EntityType type, @Nullable TableVersion base, List<Part> parts);

    /** Whether plain Lance would find in this version the type's columns, under their present names. */
    boolean hasSchemaOf(EntityType type, TableVersion version);

    /** Reads all of a file, and fails with CORRUPT unless it is as it was written. */
    void verify(EntityType type, DataFile file);

    /** The offsets of a fragment's deleted rows, in a bitmap that the caller owns. */
    RoaringBitmap deleted(EntityType type, TableVersion version, Fragment fragment);

    /** Removes a file that will never be published. */
    void discard(EntityType type, DataFile file);

    /** Removes a version that will never be published: not its data files, nor what it shares with those in use. */
    void discard(EntityType type, TableVersion version, List<TableVersion> inUse);

    /** The keys of all the objects that make up a version. */
    List<String> keys(EntityType type, TableVersion version);

    /** Whether an object under {@link #FOLDER} is of no use unless it is among the {@link #keys} of a version. */
    boolean isDisposable(String key);
}
