package omnigraph.graph.table;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import omnigraph.compiler.catalog.Property;
import omnigraph.graph.index.Key;
import omnigraph.graph.index.KeyBuffer;
import omnigraph.graph.index.KeyMerge;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.BitSetUtil;
import org.roaringbitmap.RoaringBitmap;

/**
 * Pairs some rows of one table with the live rows of another that have the same key. Every rule that spans rows is
 * such a join.
 *
 * <p>A few rows are looked up one by one. Many are joined by merging the files' key trees, a range of keys to a thread,
 * which reads each page at most once and holds a bit for each row and a window for each file.
 */
public final class KeyJoin {
    /** A file's tree is swept if more than this many of its rows take part, and more than one in this many. */
    private static final int FEW = 256;

    private static final int LEAVES_PER_CUT = 16;
    private static final int RANGES_PER_CORE = 4;

    private final Table left;
    private final List<Property> leftColumns;
    private final RoaringBitmap rows;
    private final Table right;
    private final List<Property> rightColumns;

    /** Sees the first of the left rows that have a key, and maybe others. It is called from several threads at once. */
    public interface Visitor {
        void visit(int row, IntArrayList matches, IntConsumer result);
    }

    /** The columns of each side are among its type's {@link Table#checkedKeys}. A row with a null in them is left out. */
    public KeyJoin(
            Table left, List<Property> leftColumns, RoaringBitmap rows, Table right, List<Property> rightColumns) {
        this.left = left;
        this.leftColumns = Table.canonical(left.type(), leftColumns);
        this.rows = rows;
        this.right = right;
        this.rightColumns = Table.canonical(right.type(), rightColumns);
    }

    /** The first left row whose key has fewer than {@code min} or more than {@code max} matches, or {@link Table#NO_ROW}. */
    public int firstOutside(int min, int max) {
        RoaringBitmap outside = outside(min, max);
        return outside.isEmpty() ? Table.NO_ROW : outside.first();
    }

    /** For each such key the first left row that has it, and maybe others. */
    public RoaringBitmap outside(int min, int max) {
        return run(max == Integer.MAX_VALUE ? min : max + 1, (row, matches, result) -> {
            if (matches.size() < min || matches.size() > max) {
                result.accept(row);
            }
        });
    }

    /** The right rows that match any left one. */
    public RoaringBitmap matches() {
        return run(Integer.MAX_VALUE, (_, matches, result) -> matches.forEach(result));
    }

    /** The rows that the visitor puts in its result. It may be shown no more than {@code enough} matches of a key. */
    public RoaringBitmap run(int enough, Visitor visitor) {
        RoaringBitmap result = new RoaringBitmap();
        IntArrayList swept = new IntArrayList(0);
        RoaringBitmap few = rows;
        for (int file = 0; file < left.files.length; file++) {
            long from = left.starts[file];
            long to = left.starts[file + 1];
            long count = rows.rangeCardinality(from, to);
            if (count == to - from || count > Math.max(FEW, (to - from) / FEW)) {
                swept.add(file);
                few = RoaringBitmap.remove(few, from, to);
            }
        }
        if (!few.isEmpty()) {
            lookUp(few, enough, visitor, result::add);
        }
        if (!swept.isEmpty()) {
            result.or(BitSetUtil.bitmapOf(new Sweep(swept, enough, visitor).run()));
        }
        return result;
    }

    private void lookUp(RoaringBitmap few, int enough, Visitor visitor, IntConsumer result) {
        TableReader keys = left.probe();
        TableReader others = right.probe();
        Set<Key> seen = new HashSet<>();
        IntArrayList matches = new IntArrayList(0);
        few.forEach((int row) -> {
            Key key = keys.key(leftColumns, row);
            if (key != null && seen.add(key)) {
                matches.clear();
                others.lookup(rightColumns, key, enough, matches);
                visitor.visit(row, matches, result);
            }
        });
    }

    private final class Sweep {
        private final IntArrayList leftFiles;
        private final int enough;
        private final Visitor visitor;
        private final BitSet wanted = BitSetUtil.bitsetOf(rows);
        private final BitSet result = new BitSet();

        Sweep(IntArrayList leftFiles, int enough, Visitor visitor) {
            this.leftFiles = leftFiles;
            this.enough = enough;
            this.visitor = visitor;
        }

        BitSet run() {
            List<KeyBuffer> cuts = new ArrayList<>();
            leftFiles.forEach((int file) ->
                    cuts.addAll(left.keys(file, leftColumns).sweep().cuts(LEAVES_PER_CUT)));
            cuts.add(new KeyBuffer());
            cuts.sort(KeyBuffer::compare);
            int ranges =
                    Math.min(cuts.size(), RANGES_PER_CORE * Runtime.getRuntime().availableProcessors());
            IntStream.range(0, ranges)
                    .parallel()
                    .forEach(range -> merge(
                            cuts.get(range * cuts.size() / ranges),
                            range + 1 < ranges ? cuts.get((range + 1) * cuts.size() / ranges) : null));
            return result;
        }

        private void merge(KeyBuffer from, @Nullable KeyBuffer to) {
            // Then the left's pass meets every match too.
            boolean withItself = left == right
                    && Table.sameColumns(leftColumns, rightColumns)
                    && leftFiles.size() == left.files.length;
            KeyMerge mine = open(left, leftColumns, leftFiles.intStream(), from);
            KeyMerge others = open(right, rightColumns, IntStream.range(0, withItself ? 0 : right.files.length), from);
            IntArrayList first = new IntArrayList();
            IntArrayList matches = new IntArrayList();
            IntConsumer onRight = row -> {
                if (matches.size() < enough && right.isLive(row)) {
                    matches.add(row);
                }
            };
            IntConsumer onLeft = row -> {
                if (first.isEmpty() && wanted.get(row)) {
                    first.add(row);
                }
                if (withItself) {
                    onRight.accept(row);
                }
            };
            BitSet found = new BitSet();
            KeyBuffer key = new KeyBuffer();
            while (mine.peek(key) && (to == null || key.compare(to) < 0)) {
                first.clear();
                matches.clear();
                mine.take(key, onLeft);
                if (!first.isEmpty()) {
                    others.take(key, onRight);
                    if (right.overlay.size() > 0) {
                        right.lookupInOverlay(rightColumns, key.toKey(), matches);
                    }
                    visitor.visit(first.getInt(0), matches, found::set);
                }
            }
            synchronized (result) {
                result.or(found);
            }
        }

        private static KeyMerge open(Table table, List<Property> columns, IntStream files, KeyBuffer from) {
            KeyMerge merge = new KeyMerge();
            files.forEach(file -> merge.add(table.keys(file, columns).sweep(), table.starts[file], from));
            return merge;
        }
    }
}
