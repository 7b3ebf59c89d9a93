package omnigraph.graph.table;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import omnigraph.compiler.catalog.Property;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.cache.DerivedCache;
import omnigraph.graph.table.OfFiles.Kind;

/**
 * Decides whether a request reads a few pages of a file, or decodes a whole column or index for the cache. It does the
 * first until that has cost about as much as the second would. So one request costs what it touches, and many,
 * even to a table that the cache cannot hold, cost a small multiple of the better choice.
 */
final class Rent {
    /** One search of a key tree takes about as long as hashing this many rows. */
    private static final int ROWS_PER_SEARCH = 32;

    /** One call to Lance takes about as long as decoding this much more of a column. */
    private static final int BYTES_PER_READ = 128 << 10;

    /** So many more rows in one call take about as long as another call. */
    private static final int ROWS_PER_READ = 8;

    private Rent() {}

    /** Charges a search of the file's tree. False if it is time to build the hash index instead. */
    static boolean paysForSearch(DerivedCache cache, SharedFile file, List<Property> columns) {
        return pays(cache, Kind.INDEX_RENT, file, columns, 1, file.data().rows() / ROWS_PER_SEARCH);
    }

    /** Charges reads of single values. False if it is time to decode the column instead. */
    static boolean paysForReads(DerivedCache cache, SharedFile file, Property column, int reads) {
        return pays(
                cache,
                Kind.COLUMN_RENT,
                file,
                List.of(column),
                reads,
                file.data().heapBytes(column) / BYTES_PER_READ);
    }

    /** The same for one call that reads so many scattered values. */
    static boolean paysForTake(DerivedCache cache, SharedFile file, Property column, int rows) {
        return paysForReads(cache, file, column, 1 + rows / ROWS_PER_READ);
    }

    private static boolean pays(
            DerivedCache cache, Kind kind, SharedFile file, List<Property> columns, int rent, long price) {
        if (!StoredKeys.existFor(file.data())) {
            return false;
        }
        AtomicLong paid = cache.get(
                new OfFiles<AtomicLong>(kind, columns, file.serial()) {
                    @Override
                    public AtomicLong compute() {
                        return new AtomicLong();
                    }

                    @Override
                    public long bytes(AtomicLong value) {
                        return Long.BYTES;
                    }
                },
                Blocking.ALLOWED);
        return paid.updateAndGet(sum -> sum + rent > price ? 0 : sum + rent) > 0;
    }
}
