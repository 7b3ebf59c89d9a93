package omnigraph.storage.lance;

import static omnigraph.storage.lance.ArrowMemory.view;

import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.type.BlobValue;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;
import omnigraph.storage.column.Column;
import omnigraph.storage.column.DoubleColumn;
import omnigraph.storage.column.LongColumn;
import omnigraph.storage.column.ObjectColumn;
import omnigraph.storage.column.TextColumn;
import omnigraph.storage.column.VectorColumn;
import omnigraph.storage.lance.DataFile.StoredColumn;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.types.pojo.Schema;
import org.lance.file.LanceFileWriter;

/** Copies columns into Arrow batches, and those into a Lance file. */
final class DataFileWriter {
    private static final int MAX_BATCH_ROWS = 1 << 16;
    private static final long TYPICAL_BATCH_BYTES = 8 << 20;

    private DataFileWriter() {}

    static List<StoredColumn> write(Path path, EntityType type, List<Column> columns) throws Exception {
        Schema schema = ArrowSchemas.of(type.columns());
        int rows = columns.getFirst().size();
        long bytes = columns.stream().mapToLong(DataFileWriter::arrowBytes).sum();
        int batchRows = Math.clamp(TYPICAL_BATCH_BYTES * rows / bytes, 1, MAX_BATCH_ROWS);
        try (LanceFileWriter writer = LanceFileWriter.open(
                Lance.uri(path), ArrowMemory.ALLOCATOR, null, Optional.of(Lance.FILE_FORMAT), Map.of())) {
            for (int from = 0; from < rows; from += batchRows) {
                int count = Math.min(batchRows, rows - from);
                // Lance holds on to a batch until it has a page's worth, so vectors cannot be reused.
                try (VectorSchemaRoot batch = VectorSchemaRoot.create(schema, ArrowMemory.ALLOCATOR)) {
                    for (int position = 0; position < columns.size(); position++) {
                        fill(batch.getVector(position), columns.get(position), from, count);
                    }
                    batch.setRowCount(count);
                    writer.write(batch);
                }
            }
        }
        List<StoredColumn> stored = new ArrayList<>();
        for (int position = 0; position < columns.size(); position++) {
            Column column = columns.get(position);
            int textBytes = column instanceof TextColumn text ? text.start(rows) - text.start(0) : 0;
            stored.add(
                    new StoredColumn(type.columns().get(position).id(), ArrowSchemas.leaves(column.type()), textBytes));
        }
        return stored;
    }

    /** A null vector takes no heap, but all its room in a batch. */
    private static long arrowBytes(Column column) {
        return column.type() instanceof ValueType.VectorOf(int dimension)
                ? (long) Float.BYTES * dimension * column.size()
                : column.bytes();
    }

    /** Fills a new vector with {@code count} rows of a column. */
    private static void fill(FieldVector vector, Column column, int from, int count) {
        switch (column) {
            case LongColumn longs -> fillLongs((BaseFixedWidthVector) vector, longs, from, count);
            case DoubleColumn doubles -> fillDoubles((BaseFixedWidthVector) vector, doubles, from, count);
            case TextColumn text -> fillText((VarCharVector) vector, text, from, count);
            case VectorColumn vectors -> fillVectors((FixedSizeListVector) vector, vectors, from, count);
            case ObjectColumn _
            when column.type() instanceof ValueType.ListOf(Scalar element) ->
                fillLists((ListVector) vector, column, element, from, count);
            case ObjectColumn _ -> fillBlobs(vector, column, from, count);
        }
        ArrowBuf validity = allValid(vector, count);
        if (column.mayHaveNulls()) {
            for (int row = 0; row < count; row++) {
                if (column.isNull(from + row)) {
                    BitVectorHelper.unsetBit(validity, row);
                }
            }
        }
        vector.setValueCount(count);
    }

    private static ArrowBuf allValid(FieldVector vector, int count) {
        return vector.getValidityBuffer().setOne(0L, Math.ceilDiv((long) count, Byte.SIZE));
    }

    private static void fillLongs(BaseFixedWidthVector vector, LongColumn column, int from, int count) {
        vector.allocateNew(count);
        ArrowBuf data = vector.getDataBuffer();
        long[] values = column.values();
        if (column.type() == Scalar.BOOL) {
            for (int row = 0; row < count; row++) {
                BitVectorHelper.setValidityBit(data, row, (int) values[from + row]);
            }
        } else if (vector.getTypeWidth() == Long.BYTES) {
            view(data).asLongBuffer().put(values, from, count);
        } else {
            IntBuffer out = view(data).asIntBuffer();
            for (int row = 0; row < count; row++) {
                out.put(row, (int) values[from + row]);
            }
        }
    }

    private static void fillDoubles(BaseFixedWidthVector vector, DoubleColumn column, int from, int count) {
        vector.allocateNew(count);
        double[] values = column.values();
        if (column.type() == Scalar.F64) {
            DoubleBuffer out = view(vector.getDataBuffer()).asDoubleBuffer();
            out.put(values, from, count);
        } else {
            FloatBuffer out = view(vector.getDataBuffer()).asFloatBuffer();
            for (int row = 0; row < count; row++) {
                out.put(row, (float) values[from + row]);
            }
        }
    }

    private static void fillText(VarCharVector vector, TextColumn column, int from, int count) {
        int start = column.start(from);
        int length = column.start(from + count) - start;
        vector.allocateNew(Math.max(length, 1), count);
        vector.getDataBuffer().setBytes(0, column.utf8(), start, length);
        IntBuffer offsets = view(vector.getOffsetBuffer()).asIntBuffer();
        for (int row = 0; row <= count; row++) {
            offsets.put(row, column.start(from + row) - start);
        }
        vector.setLastSet(count - 1);
    }

    private static void fillLists(ListVector vector, Column column, Scalar element, int from, int count) {
        vector.setInitialCapacity(count, 1);
        vector.allocateNew();
        Column elements = Column.of(element, count);
        IntBuffer offsets = view(vector.getOffsetBuffer()).asIntBuffer();
        for (int row = 0; row < count; row++) {
            if (column.get(from + row) instanceof List<?> list) {
                list.forEach(elements::add);
            }
            offsets.put(row + 1, elements.size());
        }
        vector.setLastSet(count - 1);
        fill(vector.getDataVector(), elements, 0, elements.size());
    }

    private static void fillVectors(FixedSizeListVector vector, VectorColumn column, int from, int count) {
        vector.setInitialCapacity(count);
        vector.allocateNew();
        Float4Vector elements = (Float4Vector) vector.getDataVector();
        FloatBuffer out = view(elements.getDataBuffer()).asFloatBuffer();
        for (int row = 0; row < count; row++) {
            if (!column.isNull(from + row)) {
                column.read(from + row, out, row * vector.getListSize());
            }
        }
        allValid(elements, count * vector.getListSize());
    }

    private static void fillBlobs(FieldVector struct, Column column, int from, int count) {
        struct.setInitialCapacity(count);
        struct.allocateNew();
        List<FieldVector> children = struct.getChildrenFromFields();
        for (BlobField field : BlobField.ALL) {
            Column values = Column.of(field.type(), count);
            for (int row = 0; row < count; row++) {
                values.add(field.of((BlobValue) column.get(from + row)));
            }
            fill(children.get(field.position()), values, 0, count);
        }
    }
}
