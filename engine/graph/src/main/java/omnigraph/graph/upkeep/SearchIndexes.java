package omnigraph.graph.upkeep;

import java.util.List;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;
import omnigraph.graph.table.FileRows;
import omnigraph.graph.table.IndexBuilds;
import omnigraph.graph.table.IndexKind;
import omnigraph.graph.table.StoredIndex;
import omnigraph.graph.table.Table;
import omnigraph.graph.text.TextIndex;
import omnigraph.graph.vector.VectorIndexKind;

/** Says which search indexes a table should have. */
public final class SearchIndexes {
    private static final List<IndexKind<?>> KINDS = List.of(TextIndex.KIND, VectorIndexKind.KIND);

    private SearchIndexes() {}

    /** Every index that a search of the file might store. */
    public static Stream<StoredIndex<?>> possible(FileRows file) {
        EntityType type = file.table().type();
        return type.columns().stream()
                .filter(column -> type instanceof EntityType.NodeType && !column.isSystem())
                .<StoredIndex<?>>flatMap(column -> KINDS.stream().map(kind -> file.index(kind, column)))
                .filter(StoredIndex::isWorthStoring);
    }

    public static Stream<StoredIndex<?>> possible(Table table) {
        return table.fileRows().stream().flatMap(SearchIndexes::possible);
    }

    /** Whether it is built ahead of need: if the schema asks for it, or this process has searched its property. */
    public static boolean isWanted(EntityType type, StoredIndex<?> index) {
        return isDeclared(type, index.column()) || index.wasSearched();
    }

    public static boolean isDeclared(EntityType type, Property column) {
        return type instanceof EntityType.NodeType
                && (column.type() == Scalar.STRING || column.type() instanceof ValueType.VectorOf)
                && type.constraints().indexes().contains(List.of(column));
    }

    /** Those that are wanted and not stored. */
    public static Stream<StoredIndex<?>> missing(Table table) {
        return possible(table)
                .filter(index ->
                        isWanted(table.type(), index) && index.storedBytes().isEmpty());
    }

    /** Starts their builds, and waits until they end, well or not, or until patience does. */
    public static void catchUp(Stream<StoredIndex<?>> indexes, BooleanSupplier isPatient) {
        List<? extends Future<?>> builds =
                indexes.map(index -> index.start(true)).toList();
        builds.forEach(build -> IndexBuilds.awaitWhile(build, isPatient));
    }
}
