package omnigraph.graph.result;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import omnigraph.storage.column.Column;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a read, computed as they are pulled, and once only.
 *
 * <p>Between pulls it holds memory but no thread, lock or file, so there is nothing to close. Different threads may pull
 * one after another. A caller who may take longer than a cleanup's grace period pins the snapshot. Once a pull has failed, every later one fails in the same way.
 */
public final class Rows {
    private final ResultShape shape;
    private @Nullable Source source;
    private @Nullable RuntimeException failure;
    private boolean started;
    private boolean approximate;

    /** The first batch, if {@link #ranking} had to compute it. */
    private @Nullable RowBatch ahead;

    public interface Source {
        /** Null at the end, after which it is not called again. */
        @Nullable
        RowBatch next();

        /** Settled by the first call to {@link #next}. */
        default boolean isApproximate() {
            return false;
        }

        default long memoryBytes() {
            return 0;
        }
    }

    public Rows(ResultShape shape, Source source) {
        this.shape = shape;
        this.source = source;
    }

    /** Rows that are already known, each as the stored values of these columns. */
    public static Rows of(String name, List<ResultColumn.Value> columns, List<@Nullable Object[]> rows) {
        ResultShape shape = new ResultShape(name, List.copyOf(columns), null);
        Column[] values = new Column[columns.size()];
        for (int position = 0; position < values.length; position++) {
            values[position] = Column.of(columns.get(position).type(), rows.size());
            for (@Nullable Object[] row : rows) {
                values[position].add(row[position]);
            }
        }
        Iterator<RowBatch> once = List.of(new RowBatch(shape, values)).iterator();
        return new Rows(shape, () -> once.hasNext() ? once.next() : null);
    }

    /** The same columns, with nothing run. So there is no ranking either. */
    public Rows withoutRows() {
        return new Rows(new ResultShape(shape.queryName, shape.columns, null), () -> null);
    }

    public String queryName() {
        return shape.queryName;
    }

    public List<ResultColumn> columns() {
        return shape.columns;
    }

    public List<String> columnNames() {
        return shape.columnNames;
    }

    /** Null if the read has no ranking. Otherwise the search runs now, unless rows were pulled before. */
    public @Nullable ResultRanking ranking() {
        ResultRanking ranking = shape.ranking;
        if (ranking != null && (!started || failure != null)) {
            ahead = next();
        }
        return ranking != null && approximate ? ranking.approximate() : ranking;
    }

    /** How much of its memory budget the query is using. */
    public long memoryBytes() {
        return source == null ? 0 : source.memoryBytes();
    }

    /** The next rows, or null when there are no more. */
    public @Nullable RowBatch next() {
        if (failure != null) {
            throw failure;
        }
        if (ahead != null) {
            RowBatch first = ahead;
            ahead = null;
            return first;
        }
        started = true;
        Source running = source;
        source = null;
        try {
            RowBatch batch = running == null ? null : running.next();
            approximate |= running != null && running.isApproximate();
            source = batch == null ? null : running;
            return batch;
        } catch (RuntimeException e) {
            failure = e;
            throw e;
        }
    }

    /**
     * The remaining rows, each a map from column name to value, in column order. A node is such a map too.
     *
     * <p>A value is null, or a String, Boolean, Integer (I32), Long (I64, U32), BigInteger (U64), Float, Double,
     * LocalDate, Instant, List of those, or {@code float[]}.
     */
    public List<Map<String, @Nullable Object>> toList() {
        List<Map<String, @Nullable Object>> rows = new ArrayList<>();
        for (RowBatch batch = next(); batch != null; batch = next()) {
            for (int row = 0; row < batch.size(); row++) {
                rows.add(JavaValues.row(batch, row));
            }
        }
        return rows;
    }
}
