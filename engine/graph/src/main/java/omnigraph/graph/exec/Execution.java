package omnigraph.graph.exec;

import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.ir.Expr;
import omnigraph.compiler.ir.Variable;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.search.Meter;
import omnigraph.graph.table.TableReader;
import omnigraph.graph.table.Tables;
import org.jspecify.annotations.Nullable;

/** One run of a plan: its inputs, and what it has used of its limits. */
final class Execution implements Meter {
    /** Estimates are rough, so only a plan that is expected to take many slices is not even tried there. */
    private static final double HOPELESS_COST = 10.0 * WORK_SLICE;

    private static final long MEMORY_STEP_BYTES = 256 << 10;
    private static final TableReader[] NO_READERS = {};

    private final Tables tables;
    private final @Nullable Object[] parameters;
    private final long now;
    private final QueryControl control;
    private TableReader[] readers = NO_READERS;

    private long workLeft = WORK_SLICE;
    private long earlierWork;
    private boolean exactSearch;
    private boolean approximate;
    private long memoryBytes;
    private long reportedBytes;
    private long nanosLeft;
    private long resumedAt;

    Execution(Tables tables, @Nullable Object[] parameters, long now, QueryControl control) {
        this.tables = tables;
        this.parameters = parameters;
        this.now = now;
        this.control = control;
        this.nanosLeft = TimeUnit.NANOSECONDS.convert(control.timeout())
                - control.spent().toNanos();
        // Operators may do some work as they are opened, before the first pull.
        this.resumedAt = control.blocking() == Blocking.ALLOWED ? System.nanoTime() : 0;
    }

    /** The value of an expression that names no variable. */
    @Nullable
    Object constant(Expr expression) {
        return Constants.evaluate(expression, parameters, now);
    }

    /** The value of the integer that is a search function's third argument. */
    long count(Expr argument, long least, String function) {
        long value = (Long) Objects.requireNonNull(constant(argument));
        if (value < least) {
            throw GraphException.invalidInput("the third argument of `%s` must be an integer from %d to %d"
                    .formatted(function, least, Long.MAX_VALUE));
        }
        return value;
    }

    TableReader reader(EntityType type) {
        for (TableReader reader : readers) {
            if (reader.table().type().id() == type.id()) {
                return reader;
            }
        }
        TableReader reader = tables.reader(type, control.blocking());
        TableReader[] more = Arrays.copyOf(readers, readers.length + 1);
        more[readers.length] = reader;
        readers = more;
        return reader;
    }

    /** A variable of several types numbers the rows of their tables one after another. This is where each starts. */
    int[] firstRows(Variable variable) {
        int[] firsts = new int[variable.types().size() + 1];
        for (int i = 1; i < firsts.length; i++) {
            long end = (long) firsts[i - 1]
                    + reader(variable.types().get(i - 1)).table().rowLimit();
            if (end > Integer.MAX_VALUE) {
                throw GraphException.limitExceeded("edge_variable_max_rows", Integer.MAX_VALUE, end);
            }
            firsts[i] = (int) end;
        }
        return firsts;
    }

    void expect(double cost) {
        if (cost > HOPELESS_COST) {
            control.blocking().check();
        }
    }

    /** Starts the clock. An event loop needs none, since it does only one slice of work. */
    void resume() {
        checkCancelled();
        if (control.blocking() == Blocking.ALLOWED) {
            resumedAt = System.nanoTime();
            checkTime(0);
        }
    }

    void pause() {
        if (control.blocking() == Blocking.ALLOWED) {
            nanosLeft -= System.nanoTime() - resumedAt;
        }
    }

    @Override
    public Blocking blocking() {
        return control.blocking();
    }

    long workDone() {
        return earlierWork + WORK_SLICE - workLeft;
    }

    void requireExactSearch() {
        exactSearch = true;
    }

    boolean requiresExactSearch() {
        return exactSearch;
    }

    void markApproximate() {
        approximate = true;
    }

    /** Whether a ranking may have missed a better node. */
    boolean isApproximate() {
        return approximate;
    }

    @Override
    public void work(long units) {
        workLeft -= units;
        if (workLeft < 0) {
            endSlice();
        }
    }

    @Override
    public void allocate(long bytes) {
        memoryBytes += bytes;
        if (memoryBytes > control.memoryBytes()) {
            throw GraphException.limitExceeded("query_memory_bytes", control.memoryBytes(), memoryBytes);
        }
        if (memoryBytes > reportedBytes + MEMORY_STEP_BYTES) {
            reportedBytes = memoryBytes;
            control.memoryPool().accept(memoryBytes);
        }
    }

    long memoryBytes() {
        return memoryBytes;
    }

    long freeMemoryBytes() {
        return control.memoryBytes() - memoryBytes;
    }

    @Override
    public void checkWanted() {
        control.blocking().check();
        checkCancelled();
        checkTime(System.nanoTime() - resumedAt);
    }

    private void endSlice() {
        checkWanted();
        earlierWork = workDone();
        workLeft = WORK_SLICE;
    }

    private void checkCancelled() {
        if (control.isCancelled()) {
            throw new GraphException(ErrorCode.CANCELLED, "the query was cancelled");
        }
    }

    private void checkTime(long sinceResumed) {
        if (sinceResumed >= nanosLeft) {
            throw new GraphException(
                    ErrorCode.TIMED_OUT,
                    "the query ran for its whole timeout of "
                            + control.timeout().toMillis() + " ms");
        }
    }
}
