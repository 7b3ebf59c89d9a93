package omnigraph.graph.maintain;

import java.util.List;
import java.util.LongSummaryStatistics;
import omnigraph.compiler.catalog.Property;
import omnigraph.graph.table.StoredIndex;
import omnigraph.graph.table.Table;
import omnigraph.graph.upkeep.SearchIndexes;

/**
 * The search indexes of one property of one table.
 *
 * @param files how many of the table's data files are large enough for a stored index
 * @param storedFiles how many of those have it, in so many {@code bytes}
 */
public record IndexInfo(String type, String property, Kind kind, int files, int storedFiles, long bytes) {
    public enum Kind {
        FULL_TEXT("full-text"),
        VECTOR("vector");

        private final String label;

        Kind(String label) {
            this.label = label;
        }

        static Kind of(Property column) {
            return column.type().isText() ? FULL_TEXT : VECTOR;
        }

        @Override
        public String toString() {
            return label;
        }
    }

    static IndexInfo of(Table table, Property column) {
        List<StoredIndex<?>> indexes = SearchIndexes.possible(table)
                .filter(index -> index.column().equals(column))
                .toList();
        LongSummaryStatistics stored = indexes.stream()
                .flatMapToLong(index -> index.storedBytes().stream())
                .summaryStatistics();
        return new IndexInfo(
                table.type().name(),
                column.name(),
                Kind.of(column),
                indexes.size(),
                (int) stored.getCount(),
                stored.getSum());
    }
}
