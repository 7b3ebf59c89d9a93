package omnigraph.async.arrow;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.google.flatbuffers.FlatBufferBuilder;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;
import omnigraph.graph.arrow.ArrowStream;
import omnigraph.graph.result.ResultColumn;
import omnigraph.storage.column.Column;
import omnigraph.storage.column.DoubleColumn;
import omnigraph.storage.column.LongColumn;
import omnigraph.storage.column.ObjectColumn;
import omnigraph.storage.column.TextColumn;
import omnigraph.storage.column.VectorColumn;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.RecordBatch;
import org.jspecify.annotations.Nullable;

/** One record batch, laid out first so that its bytes are written once, into an array of the right size. */
final class BatchMessage {
    private record Node(int length, int nulls) {}

    /** {@code fill} gets a zeroed little-endian buffer of that length. */
    private record Part(int offset, int length, Consumer<ByteBuffer> fill) {}

    private final List<Node> nodes = new ArrayList<>();
    private final List<Part> parts = new ArrayList<>();
    private final ByteBuffer header;
    private int bodyBytes;

    /** {@code values} has a column for each of {@code columns}, or for each field of one that is a node. */
    BatchMessage(List<ResultColumn> columns, Column[] values) {
        int rows = values[0].size();
        int next = 0;
        for (ResultColumn column : columns) {
            int leaves = 1;
            if (column instanceof ResultColumn.Node node) {
                addNode(rows, null);
                leaves = node.fields().size();
            }
            for (int i = 0; i < leaves; i++) {
                add(values[next++]);
            }
        }
        header = header(rows);
    }

    /** Without the marker before it. */
    int size() {
        return Math.addExact(Integer.BYTES + ArrowStream.padded(header.remaining()), bodyBytes);
    }

    void writeTo(ByteBuffer out) {
        int end = out.position() + size();
        out.putInt(ArrowStream.padded(header.remaining())).put(header.duplicate());
        for (Part part : parts) {
            part.fill.accept(
                    out.slice(end - bodyBytes + part.offset, part.length).order(LITTLE_ENDIAN));
        }
        out.position(end);
    }

    private void add(Column column) {
        addNode(column.size(), column.mayHaveNulls() ? column : null);
        switch (column) {
            case LongColumn longs -> addLongs(longs.values(), longs.size(), longs.type());
            case DoubleColumn doubles -> addDoubles(doubles.values(), doubles.size(), doubles.type());
            case TextColumn text -> addText(text);
            case VectorColumn vectors -> addVectors(vectors);
            case ObjectColumn _
            when column.type() instanceof ValueType.ListOf(Scalar element) -> addLists(column, element);
            case ObjectColumn _ -> BlobDescriptors.split(column).forEach(this::add);
        }
    }

    private void addNode(int length, @Nullable Column withNulls) {
        if (withNulls == null) {
            nodes.add(new Node(length, 0));
            addPart(0, _ -> {});
        } else {
            BitSet valid = bits(length, row -> !withNulls.isNull(row));
            nodes.add(new Node(length, length - valid.cardinality()));
            addBits(length, valid);
        }
    }

    private void addLongs(long[] values, int size, ValueType type) {
        if (type == Scalar.BOOL) {
            addBits(size, bits(size, row -> values[row] != 0));
        } else if (type == Scalar.I32 || type == Scalar.U32 || type == Scalar.DATE) {
            addInts(size, row -> (int) values[row]);
        } else {
            addPart((long) Long.BYTES * size, out -> out.asLongBuffer().put(values, 0, size));
        }
    }

    private void addDoubles(double[] values, int size, ValueType type) {
        if (type == Scalar.F32) {
            addInts(size, row -> Float.floatToRawIntBits((float) values[row]));
        } else {
            addPart((long) Double.BYTES * size, out -> out.asDoubleBuffer().put(values, 0, size));
        }
    }

    private void addText(TextColumn text) {
        int bytes = text.start(text.size());
        addInts(text.size() + 1, text::start);
        addPart(bytes, out -> out.put(text.utf8(), 0, bytes));
    }

    private void addVectors(VectorColumn vectors) {
        int floats = Math.multiplyExact(vectors.size(), vectors.dimension());
        addNode(floats, null);
        addPart((long) Float.BYTES * floats, out -> {
            FloatBuffer elements = out.asFloatBuffer();
            for (int row = 0; row < vectors.size(); row++) {
                if (!vectors.isNull(row)) {
                    vectors.read(row, elements, row * vectors.dimension());
                }
            }
        });
    }

    private void addLists(Column lists, Scalar element) {
        Column elements = Column.of(element, lists.size());
        int[] offsets = new int[lists.size() + 1];
        for (int row = 0; row < lists.size(); row++) {
            if (lists.get(row) instanceof List<?> list) {
                list.forEach(elements::add);
            }
            offsets[row + 1] = elements.size();
        }
        addInts(offsets.length, row -> offsets[row]);
        add(elements);
    }

    private void addInts(int count, IntUnaryOperator value) {
        addPart((long) Integer.BYTES * count, out -> {
            for (int i = 0; i < count; i++) {
                out.putInt(Integer.BYTES * i, value.applyAsInt(i));
            }
        });
    }

    private void addBits(int count, BitSet bits) {
        addPart(Math.ceilDiv(count, Byte.SIZE), out -> out.put(bits.toByteArray()));
    }

    private void addPart(long length, Consumer<ByteBuffer> fill) {
        parts.add(new Part(bodyBytes, Math.toIntExact(length), fill));
        bodyBytes = Math.addExact(bodyBytes, ArrowStream.padded((int) length));
    }

    private static BitSet bits(int count, IntPredicate isSet) {
        var bits = new BitSet(count);
        for (int i = 0; i < count; i++) {
            bits.set(i, isSet.test(i));
        }
        return bits;
    }

    private ByteBuffer header(int rows) {
        var builder = new FlatBufferBuilder();
        // A flatbuffer is built from its end.
        RecordBatch.startNodesVector(builder, nodes.size());
        nodes.reversed().forEach(node -> FieldNode.createFieldNode(builder, node.length, node.nulls));
        int nodeVector = builder.endVector();
        RecordBatch.startBuffersVector(builder, parts.size());
        parts.reversed().forEach(part -> Buffer.createBuffer(builder, part.offset, part.length));
        int batch = RecordBatch.createRecordBatch(builder, rows, nodeVector, builder.endVector(), 0, 0);
        builder.finish(
                Message.createMessage(builder, MetadataVersion.V5, MessageHeader.RecordBatch, batch, bodyBytes, 0));
        return builder.dataBuffer();
    }
}
