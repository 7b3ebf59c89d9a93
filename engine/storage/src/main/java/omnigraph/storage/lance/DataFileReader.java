package omnigraph.storage.lance;

import static omnigraph.storage.lance.ArrowMemory.view;

import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;
import omnigraph.storage.column.Column;
import omnigraph.storage.column.DoubleColumn;
import omnigraph.storage.column.LongColumn;
import omnigraph.storage.column.ObjectColumn;
import omnigraph.storage.column.TextColumn;
import omnigraph.storage.column.VectorColumn;
import omnigraph.storage.store.Failures;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;
import org.lance.file.LanceFileReader;
import org.lance.util.Range;

/** Copies the Arrow batches of some columns of a Lance file into arrays that are allocated once, at their final size. */
final class DataFileReader {
    private static final int MAX_BATCH_ROWS = 1 << 16;
    private static final int MAX_BATCH_FLOATS = 2 << 20;

    private final Column column;
    private final int[] textOffsets;
    private int filled;

    private DataFileReader(ValueType type, int rows, int textBytes) {
        Column kind = Column.of(type, 0);
        this.textOffsets = new int[kind instanceof TextColumn ? rows + 1 : 0];
        this.column = switch (kind) {
            case LongColumn _ -> new LongColumn(type, new long[rows], rows);
            case DoubleColumn _ -> new DoubleColumn(type, new double[rows], rows);
            case TextColumn _ -> new TextColumn(type, new byte[textBytes], textOffsets, rows);
            case VectorColumn _, ObjectColumn _ -> Column.of(type, rows);
        };
    }

    /** The file holds all these properties. Opening it costs as much as all its columns, so they share one scan. */
    static List<Column> read(Path path, DataFile file, List<Property> properties, List<Range> ranges) throws Exception {
        List<Wanted> wanted = properties.stream()
                .map(property -> new Wanted(file, property, count(ranges)))
                .toList();
        // Lance gives columns in the file's order, whatever the order asked for.
        scan(
                path,
                wanted.stream()
                        .sorted(Comparator.comparingInt(each -> each.position))
                        .toList(),
                ranges);
        return wanted.stream().map(Wanted::column).toList();
    }

    static int count(List<Range> ranges) {
        return ranges.stream()
                .mapToInt(range -> range.getEnd() - range.getStart())
                .sum();
    }

    private static void scan(Path path, List<Wanted> wanted, List<Range> ranges) throws Exception {
        int rows = 0;
        long rowFloats = wanted.stream()
                .mapToLong(each -> each.type instanceof ValueType.VectorOf(int dimension) ? dimension : 1)
                .sum();
        int batchRows = Math.clamp(MAX_BATCH_FLOATS / rowFloats, 1, MAX_BATCH_ROWS);
        try (LanceFileReader reader = LanceFileReader.open(Lance.uri(path), ArrowMemory.ALLOCATOR)) {
            List<Field> fields = reader.schema().getFields();
            List<String> namesInFile = wanted.stream()
                    .map(each -> fields.get(each.position).getName())
                    .toList();
            try (ArrowReader batches = reader.readAll(namesInFile, ranges, batchRows)) {
                while (batches.loadNextBatch()) {
                    VectorSchemaRoot batch = batches.getVectorSchemaRoot();
                    for (int i = 0; i < wanted.size(); i++) {
                        wanted.get(i).accept(batch.getVector(i));
                    }
                    rows += batch.getRowCount();
                }
            }
        }
        if (rows != count(ranges)) {
            throw Failures.corrupt(path, "it gave %d rows instead of %d".formatted(rows, count(ranges)));
        }
    }

    /** The whole of a batch, or of a list's or a struct's child. */
    private static Column decode(FieldVector vector, ValueType type) {
        int rows = vector.getValueCount();
        int textBytes = vector instanceof VarCharVector text && rows > 0
                ? text.getStartOffset(rows) - text.getStartOffset(0)
                : 0;
        DataFileReader target = new DataFileReader(type, rows, textBytes);
        target.append(vector);
        return target.column;
    }

    private void append(FieldVector vector) {
        int count = vector.getValueCount();
        if (count == 0) {
            return;
        }
        switch (column) {
            case LongColumn longs -> copyLongs((BaseFixedWidthVector) vector, longs.values(), count);
            case DoubleColumn doubles -> copyDoubles(vector.getDataBuffer(), doubles.values(), count);
            case TextColumn text -> copyText(vector, text.utf8(), count);
            case VectorColumn vectors -> addVectors((FixedSizeListVector) vector, vectors, count);
            case ObjectColumn _ -> addObjects(vector, count);
        }
        if (vector.getNullCount() > 0) {
            for (int row = 0; row < count; row++) {
                if (vector.isNull(row)) {
                    setNull(filled + row);
                }
            }
        }
        filled += count;
    }

    /** Arrow leaves the value under a null undefined; a column holds zero there. */
    private void setNull(int row) {
        column.setNull(row);
        if (column instanceof LongColumn longs) {
            longs.values()[row] = 0;
        } else if (column instanceof DoubleColumn doubles) {
            doubles.values()[row] = 0;
        }
    }

    private void copyLongs(BaseFixedWidthVector vector, long[] values, int count) {
        ArrowBuf data = vector.getDataBuffer();
        if (column.type() == Scalar.BOOL) {
            for (int row = 0; row < count; row++) {
                values[filled + row] = BitVectorHelper.get(data, row);
            }
        } else if (vector.getTypeWidth() == Long.BYTES) {
            view(data).asLongBuffer().get(values, filled, count);
        } else {
            IntBuffer in = view(data).asIntBuffer();
            long mask = column.type() == Scalar.U32 ? 0xFFFF_FFFFL : -1;
            for (int row = 0; row < count; row++) {
                values[filled + row] = in.get(row) & mask;
            }
        }
    }

    private void copyDoubles(ArrowBuf data, double[] values, int count) {
        if (column.type() == Scalar.F64) {
            view(data).asDoubleBuffer().get(values, filled, count);
        } else {
            FloatBuffer in = view(data).asFloatBuffer();
            for (int row = 0; row < count; row++) {
                values[filled + row] = in.get(row);
            }
        }
    }

    private void copyText(FieldVector vector, byte[] utf8, int count) {
        IntBuffer offsets = view(vector.getOffsetBuffer()).asIntBuffer();
        int start = offsets.get(0);
        int base = textOffsets[filled];
        vector.getDataBuffer().getBytes(start, utf8, base, offsets.get(count) - start);
        for (int row = 1; row <= count; row++) {
            textOffsets[filled + row] = base + offsets.get(row) - start;
        }
    }

    private static void addVectors(FixedSizeListVector vector, VectorColumn vectors, int count) {
        FloatBuffer in = view(vector.getDataVector().getDataBuffer()).asFloatBuffer();
        for (int row = 0; row < count; row++) {
            if (vector.isNull(row)) {
                vectors.add(null);
            } else {
                vectors.add(in, row * vectors.dimension());
            }
        }
    }

    private void addObjects(FieldVector vector, int count) {
        IntFunction<Object> values = column.type() instanceof ValueType.ListOf(Scalar element)
                ? lists((ListVector) vector, element)
                : blobs(vector.getChildrenFromFields());
        for (int row = 0; row < count; row++) {
            column.add(vector.isNull(row) ? null : values.apply(row));
        }
    }

    private static IntFunction<Object> lists(ListVector vector, Scalar element) {
        Column elements = decode(vector.getDataVector(), element);
        return row -> IntStream.range(vector.getElementStartIndex(row), vector.getElementEndIndex(row))
                .mapToObj(index -> Objects.requireNonNull(elements.get(index)))
                .toList();
    }

    private static IntFunction<Object> blobs(List<FieldVector> children) {
        Column[] fields = new Column[children.size()];
        Arrays.setAll(fields, i -> decode(children.get(i), BlobField.ALL.get(i).type()));
        return row -> BlobField.assemble(field -> fields[field.position()].get(row));
    }

    /** One column of a scan. Unless it is read whole, how much text it holds is not known beforehand. */
    private static final class Wanted {
        final int position;
        final ValueType type;
        private final @Nullable DataFileReader whole;
        private @Nullable Column part;

        Wanted(DataFile file, Property property, int rows) {
            position = file.position(property.id());
            type = property.type();
            whole = rows < file.rows()
                    ? null
                    : new DataFileReader(
                            type, rows, file.columns().get(position).textBytes());
        }

        void accept(FieldVector vector) {
            if (whole != null) {
                whole.append(vector);
            } else if (part == null) {
                part = decode(vector, type);
            } else {
                part.addAll(decode(vector, type));
            }
        }

        Column column() {
            if (whole != null) {
                return whole.column;
            }
            return part == null ? Column.of(type, 0) : part;
        }
    }
}
