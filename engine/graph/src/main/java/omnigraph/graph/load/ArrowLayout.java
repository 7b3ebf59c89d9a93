package omnigraph.graph.load;

import com.google.common.primitives.Floats;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;
import omnigraph.compiler.type.Values;
import omnigraph.graph.arrow.ArrowArray;
import omnigraph.graph.write.BlobIntake;
import org.jspecify.annotations.Nullable;

/** Which column of its type each column of an Arrow stream goes to. {@link Values} judges them, as it does JSON's. */
final class ArrowLayout {
    /** Above this a double no longer tells which integer was meant. */
    private static final double MAX_EXACT_INTEGER = 0x1p53;

    private final EntityType type;
    private final int[] positions;
    private final BlobIntake blobs;

    ArrowLayout(EntityType type, List<String> names, BlobIntake blobs) {
        this.type = type;
        this.blobs = blobs;
        positions = names.stream()
                .mapToInt(name -> ColumnNames.require(type, name, "; leave the column out"))
                .toArray();
        ColumnNames.checkLoadable(type, positions);
    }

    boolean hasBlobs() {
        return Arrays.stream(positions)
                .anyMatch(position -> type.columns().get(position).type() == Scalar.BLOB);
    }

    /** Adds these rows, up to the first that is refused. */
    void read(List<ArrowArray> columns, int from, int to, Batch batch) {
        RowBuilder builder = batch.builder(type, to - from);
        int line = 1;
        try {
            for (int row = from; row < to; row++, line++) {
                add(columns, row, builder, line);
            }
            batch.endAt(line);
        } catch (GraphException failure) {
            batch.failAt(line, failure);
        }
    }

    private void add(List<ArrowArray> columns, int row, RowBuilder builder, int line) {
        builder.start();
        String from = null;
        String to = null;
        for (int i = 0; i < positions.length; i++) {
            int position = positions[i];
            Property column = builder.column(position);
            try {
                Object raw = columns.get(i).get(row);
                if (column.id() == Property.SOURCE.id()) {
                    from = id(raw);
                } else if (column.id() == Property.TARGET.id()) {
                    to = id(raw);
                } else {
                    builder.set(position, raw == null || column.isSystem() ? id(raw) : stored(raw, column.type()));
                }
            } catch (GraphException failure) {
                throw builder.blame(position, failure);
            }
        }
        builder.finish(null, from, to, line);
    }

    /** A node whose key is a number or a date can be named by that. */
    private static @Nullable String id(@Nullable Object raw) {
        return switch (raw) {
            case null -> null;
            case String text -> text;
            case Long _, BigInteger _, LocalDate _, Instant _ -> raw.toString();
            default -> throw GraphException.invalidInput("expected an id, found " + Values.describe(raw));
        };
    }

    /** As a parameter, not as a record: Arrow has types for dates, and an integer does not say what it counts. */
    private @Nullable Object stored(Object raw, ValueType wanted) {
        // Text that was decoded from UTF-8 has no half characters to look for.
        if (raw instanceof String && wanted.isText()) {
            return raw;
        }
        return blobs.store(Values.fromJson(respelled(raw, wanted), wanted));
    }

    /** Data frames keep integers as floats once a column has a gap, and dates as timestamps. */
    private static Object respelled(Object raw, ValueType wanted) {
        return switch (raw) {
            case Double real
            when wanted instanceof Scalar scalar
                    && scalar.isInteger()
                    && real == Math.rint(real)
                    && Math.abs(real) < MAX_EXACT_INTEGER -> real.longValue();
            case Instant _ when wanted == Scalar.DATE -> raw.toString();
            case LocalDate _ when wanted == Scalar.DATE_TIME -> raw.toString();
            case float[] floats when wanted instanceof ValueType.ListOf -> Floats.asList(floats);
            default -> raw;
        };
    }
}
