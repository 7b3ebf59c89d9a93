package omnigraph.graph.arrow;

import static java.util.Objects.requireNonNull;

import it.unimi.dsi.fastutil.objects.ObjectArrayList;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** The decoded dictionaries of a stream. Together they may take as much memory as one batch. */
final class Dictionaries {
    private final Map<Long, Dictionary> byId = new HashMap<>();
    private final long maxBytes;

    private static final class Dictionary {
        final Encoding encoding;
        /** Only ever appended to, so a batch that is still being read keeps its entries. */
        ObjectArrayList<@Nullable Object> entries = new ObjectArrayList<>();

        long bytes;

        Dictionary(Encoding encoding) {
            this.encoding = encoding;
        }
    }

    Dictionaries(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    /** Notes the dictionary of a column, if it has one. */
    void expect(Encoding column) {
        switch (column) {
            case Encoding.Coded coded -> byId.putIfAbsent(coded.dictionary(), new Dictionary(coded.values()));
            case Encoding.Lists lists -> expect(lists.element());
            case Encoding.FixedLists lists -> expect(lists.element());
            default -> {}
        }
    }

    void read(long id, boolean isDelta, BatchBody body) {
        Dictionary dictionary = byId.get(id);
        if (dictionary == null) {
            throw ArrowStream.malformed("a dictionary belongs to no column");
        }
        ArrowArray entries = body.nextColumn(dictionary.encoding);
        if (!isDelta) {
            dictionary.entries = new ObjectArrayList<>();
            dictionary.bytes = 0;
        }
        long others = byId.values().stream().mapToLong(each -> each.bytes).sum() - dictionary.bytes;
        for (int i = 0; i < entries.length; i++) {
            dictionary.bytes += 2 * BatchBody.ELEMENT_BYTES + entries.bytes(i);
            if (others + dictionary.bytes > maxBytes) {
                throw ArrowStream.tooLarge(
                        maxBytes, others + dictionary.bytes, "the dictionaries are too large; decode their columns");
            }
            dictionary.entries.add(entries.get(i));
        }
    }

    ArrowArray decode(long id, int length, @Nullable ByteBuffer validity, IntToLongFunction indexes) {
        ObjectArrayList<@Nullable Object> dictionary = requireNonNull(byId.get(id)).entries;
        @Nullable Object[] entries = dictionary.elements();
        int size = dictionary.size();
        IntPredicate isKnown = row -> indexes.applyAsLong(row) >= 0 && indexes.applyAsLong(row) < size;
        IntFunction<@Nullable Object> values = row -> {
            if (!isKnown.test(row)) {
                throw ArrowStream.malformed("an index lies outside its dictionary");
            }
            return entries[(int) indexes.applyAsLong(row)];
        };
        return new ArrowArray(length, validity, values, row -> isKnown.test(row) ? bytesOf(values.apply(row)) : 0);
    }

    private static long bytesOf(@Nullable Object entry) {
        return entry instanceof byte[] bytes ? bytes.length : entry instanceof String text ? text.length() : 0;
    }
}
