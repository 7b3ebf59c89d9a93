package omnigraph.graph.table;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import omnigraph.compiler.catalog.Property;
import omnigraph.graph.cache.Blocking;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive changes of an overlay, and a place for what is derived from them. Every table whose overlay begins with
 * the same changes shares it, on any branch.
 *
 * <p>Each change ends one stretch, whose length is the largest power of 16 that divides the number of changes so far. So
 * a few dozen cover any overlay, and a new change leaves nearly all of them as they were. The first is empty, and
 * stands for the Lance version.
 */
public final class Stretch {
    private static final int FAN_OUT_BITS = 4;

    private final int end;
    /** The one that ends a change earlier, and the one that ends where this begins. */
    private final Stretch previous;

    private final Stretch before;
    private final int killed;
    private final RowSet deletedInVersion;
    private volatile @Nullable Map<Integer, Object> derived;

    Stretch(RowSet deletedInVersion) {
        this.end = 0;
        this.previous = this;
        this.before = this;
        this.killed = Table.NO_ROW;
        this.deletedInVersion = deletedInVersion;
    }

    /** After one more change, which replaced or deleted the row {@code killed}, if that is one. */
    Stretch(Stretch previous, int killed) {
        this.end = previous.end + 1;
        this.previous = previous;
        this.killed = killed;
        this.deletedInVersion = previous.deletedInVersion;
        int start = end - (1 << (Integer.numberOfTrailingZeros(end) / FAN_OUT_BITS * FAN_OUT_BITS));
        Stretch earlier = previous;
        while (earlier.end > start) {
            earlier = earlier.before;
        }
        this.before = earlier;
    }

    /** This and all before it, down to the empty one. */
    List<Stretch> cover() {
        List<Stretch> all = new ArrayList<>();
        for (Stretch each = this; ; each = each.before) {
            all.add(each);
            if (each.end == 0) {
                return all;
            }
        }
    }

    /** The offset in the overlay of its first change. */
    public int start() {
        return before.end;
    }

    public int size() {
        return end - before.end;
    }

    /** Visits the rows, of files or of the overlay, that its changes replaced or deleted. */
    public void forEachKilled(IntConsumer action) {
        for (Stretch each = this; each.end > start(); each = each.previous) {
            if (each.killed != Table.NO_ROW) {
                action.accept(each.killed);
            }
        }
    }

    /** Visits the rows of the file that were dead before the overlay's first change, in order. */
    public void forEachDeletedInVersion(FileRows file, IntConsumer action) {
        deletedInVersion.forEach(file.firstRow(), file.firstRow() + file.rows(), action);
    }

    /** The one value that is derived from this stretch and a column. Those who may wait compute it once. */
    public <T> T derive(Property column, Class<T> type, Blocking blocking, Supplier<T> compute) {
        Object known = known(column);
        if (known == null && blocking == Blocking.ALLOWED) {
            synchronized (this) {
                known = known(column);
                return known == null ? keep(column, compute.get()) : type.cast(known);
            }
        }
        return known == null ? keep(column, compute.get()) : type.cast(known);
    }

    private @Nullable Object known(Property column) {
        Map<Integer, Object> values = derived;
        return values == null ? null : values.get(column.id());
    }

    /** A race may lose a value, which is then computed again. */
    private <T> T keep(Property column, T value) {
        Map<Integer, Object> values = derived;
        Map<Integer, Object> more = values == null ? new HashMap<>() : new HashMap<>(values);
        more.put(column.id(), value);
        derived = more;
        // Only readers of older commits still want the parts.
        for (Stretch part = previous; part.end > start(); part = part.previous) {
            part.derived = null;
        }
        return value;
    }
}
