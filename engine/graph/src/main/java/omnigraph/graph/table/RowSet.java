package omnigraph.graph.table;

import java.util.Arrays;
import java.util.function.IntConsumer;

/** An immutable bit set in pages, so that a copy with a few more bits shares nearly all of its memory. */
@SuppressWarnings("ReferenceEquality") // Whether two sets share a page is a question of identity.
final class RowSet {
    private static final int PAGE_SHIFT = 13;
    private static final int PAGE_WORDS = (1 << PAGE_SHIFT) / Long.SIZE;
    private static final long[] EMPTY_PAGE = new long[PAGE_WORDS];

    static final RowSet EMPTY = new RowSet(new long[0][], 0);

    private final long[][] pages;
    private final int size;

    private RowSet(long[][] pages, int size) {
        this.pages = pages;
        this.size = size;
    }

    int size() {
        return size;
    }

    boolean contains(int row) {
        return contains(pages, row);
    }

    /** Visits the members from {@code from} up to {@code to}, in order. */
    void forEach(int from, int to, IntConsumer action) {
        long end = Math.min(to, (long) pages.length << PAGE_SHIFT);
        for (int word = from / Long.SIZE; (long) word * Long.SIZE < end; word++) {
            for (long bits = pages[word / PAGE_WORDS][word % PAGE_WORDS]; bits != 0; bits &= bits - 1) {
                int row = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
                if (from <= row && row < to) {
                    action.accept(row);
                }
            }
        }
    }

    /** Visits the members in a range that {@code other} lacks, skipping the pages that the two share. */
    void forEachNotIn(RowSet other, int from, int to, IntConsumer action) {
        for (int page = from >>> PAGE_SHIFT; page < pages.length && page << PAGE_SHIFT < to; page++) {
            if (pages[page] != (page < other.pages.length ? other.pages[page] : EMPTY_PAGE)) {
                forEach(Math.max(from, page << PAGE_SHIFT), Math.min(to, (page + 1) << PAGE_SHIFT), row -> {
                    if (!other.contains(row)) {
                        action.accept(row);
                    }
                });
            }
        }
    }

    Builder toBuilder() {
        return new Builder(this);
    }

    private static boolean contains(long[][] pages, int row) {
        int page = row >>> PAGE_SHIFT;
        return page < pages.length && (pages[page][(row >>> 6) & (PAGE_WORDS - 1)] >>> row & 1) != 0;
    }

    /** Copies each page that it touches, once. Good for one {@link #build}. */
    static final class Builder {
        private final RowSet original;
        private long[][] pages;
        private int size;

        private Builder(RowSet original) {
            this.original = original;
            this.pages = original.pages;
            this.size = original.size;
        }

        boolean contains(int row) {
            return RowSet.contains(pages, row);
        }

        void add(int row) {
            if (!contains(row)) {
                ownPage(row >>> PAGE_SHIFT)[(row >>> 6) & (PAGE_WORDS - 1)] |= 1L << row;
                size++;
            }
        }

        RowSet build() {
            return new RowSet(pages, size);
        }

        private long[] ownPage(int page) {
            if (pages == original.pages || page >= pages.length) {
                int known = pages.length;
                pages = Arrays.copyOf(pages, Math.max(known, page + 1));
                Arrays.fill(pages, known, pages.length, EMPTY_PAGE);
            }
            if (pages[page] == EMPTY_PAGE || (page < original.pages.length && pages[page] == original.pages[page])) {
                pages[page] = pages[page].clone();
            }
            return pages[page];
        }
    }
}
