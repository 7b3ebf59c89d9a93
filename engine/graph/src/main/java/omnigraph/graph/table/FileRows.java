package omnigraph.graph.table;

import omnigraph.compiler.catalog.Property;
import omnigraph.graph.cache.Blocking;
import org.jspecify.annotations.Nullable;

/** The rows that one data file gives a table, live or not. */
public record FileRows(Table table, int position) {
    public int firstRow() {
        return table.starts[position];
    }

    public int rows() {
        return table.starts[position + 1] - firstRow();
    }

    public <T> StoredIndex<T> index(IndexKind<T> kind, Property column) {
        return new StoredIndex<>(table.dataFiles, table.type(), table.files[position], column, kind);
    }

    /** Null if the file is too small to have one, or it is yet to be built, which then starts in the background. */
    public <T> @Nullable T indexIfBuilt(IndexKind<T> kind, Property column, Blocking blocking) {
        StoredIndex<T> index = index(kind, column);
        return index.isWorthStoring() ? index.ifBuilt(blocking) : null;
    }
}
