package omnigraph.graph.table;

import java.util.Arrays;
import java.util.List;
import omnigraph.compiler.catalog.Property;
import omnigraph.graph.cache.Derivation;
import org.jspecify.annotations.Nullable;

/** Something derived from columns of data files. It is known by ids alone, so a rename loses nothing that is cached. */
abstract class OfFiles<T> implements Derivation<T> {
    enum Kind {
        COLUMN,
        COLUMN_BLOCK,
        COLUMN_ROWS,
        COLUMN_RENT,
        INDEX,
        INDEX_RENT,
        TREE,
        TREE_PAGE,
        SORTED,
        SEARCH_INDEX,
        ADJACENCY,
        SPANS,
        NEIGHBOUR_COUNTS
    }

    private final Kind kind;
    private final Object part;
    private final List<Property> columns;
    private final int[] serials;

    OfFiles(Kind kind, List<Property> columns, int... serials) {
        this(kind, 0, columns, serials);
    }

    OfFiles(Kind kind, Object part, List<Property> columns, int... serials) {
        this.kind = kind;
        this.part = part;
        this.columns = columns;
        this.serials = serials;
    }

    final boolean dependsOn(int serial) {
        return Arrays.stream(serials).anyMatch(each -> each == serial);
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof OfFiles<?> that
                && kind == that.kind
                && part.equals(that.part)
                && Arrays.equals(serials, that.serials)
                && Table.sameColumns(columns, that.columns);
    }

    @Override
    public final int hashCode() {
        return ((Arrays.hashCode(serials) * 31 + kind.hashCode()) * 31 + part.hashCode()) * 1021
                + columns.getFirst().id();
    }
}
