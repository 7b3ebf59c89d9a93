package omnigraph.graph.table;

import java.nio.ByteBuffer;
import omnigraph.compiler.catalog.Property;
import omnigraph.storage.column.Column;
import omnigraph.storage.lance.DataFile;

/** A kind of search index over one column of one data file, dead rows included. */
public interface IndexKind<T> {
    /** Lower-case letters, then the version of the format. It is part of each index's key. */
    String name();

    /** Whether the column has the right type, and this file enough of it for an index to be worth storing. */
    boolean suits(Property column, DataFile file);

    /** Whether searches wait for a missing index, rather than do without. */
    default boolean isAwaited() {
        return false;
    }

    /** Runs {@code checkWanted} at least every second or so, which stops the build by throwing. */
    byte[] build(Column values, Runnable checkWanted);

    /** The bytes are those that {@link #build} gave, and may be kept. */
    T open(ByteBuffer bytes);

    /** About how much heap it holds. */
    long bytes(T index);
}
