package omnigraph.graph.arrow;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import omnigraph.compiler.error.GraphException;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.RecordBatch;
import org.jspecify.annotations.Nullable;

/** Takes the arrays of a record batch out of its body, in the schema's order, and checks that each fits its buffers. */
final class BatchBody {
    /** A boxed value and the reference to it. */
    static final int ELEMENT_BYTES = 24;

    private static final int VIEW_BYTES = 16;
    private static final int INLINE_VIEW_BYTES = 12;

    private final RecordBatch header;
    private final byte[] body;
    private final Dictionaries dictionaries;
    private int nextNode;
    private int nextBuffer;
    private int nextView;

    BatchBody(RecordBatch header, byte[] body, Dictionaries dictionaries) {
        if (header.compression() != null) {
            throw GraphException.invalidInput("the record batch is compressed; send it without compression");
        }
        this.header = header;
        this.body = body;
        this.dictionaries = dictionaries;
    }

    int rows() {
        return count(header.length());
    }

    ArrowArray nextColumn(Encoding encoding) {
        ArrowArray column = next(encoding);
        require(column.length == rows(), "its length is not that of its batch");
        return column;
    }

    void checkAllTaken() {
        require(
                nextNode == header.nodesLength() && nextBuffer == header.buffersLength(),
                "a batch has more arrays than its schema");
    }

    private ArrowArray next(Encoding encoding) {
        require(nextNode < header.nodesLength(), "its batch has no array for it");
        FieldNode node = header.nodes(nextNode++);
        int length = count(node.length());
        if (encoding instanceof Encoding.Nulls) {
            return new ArrowArray(length, null, _ -> null, _ -> 0);
        }
        boolean hasNulls = node.nullCount() != 0;
        ByteBuffer bits = buffer(hasNulls ? Math.ceilDiv(length, Byte.SIZE) : 0);
        ByteBuffer validity = hasNulls ? bits : null;
        return switch (encoding) {
            case Encoding.Bytes bytes -> bytes(length, validity, bytes);
            case Encoding.Views views -> views(length, validity, views.isText());
            case Encoding.Lists(int offsetBytes, Encoding element) -> {
                ByteBuffer offsets = buffer(length == 0 ? 0 : (length + 1L) * offsetBytes);
                ArrowArray elements = next(element);
                yield lists(length, validity, offsets(offsets, offsetBytes, length, elements.length), elements);
            }
            case Encoding.FixedLists lists -> fixedLists(length, validity, lists);
            case Encoding.Coded coded ->
                dictionaries.decode(coded.dictionary(), length, validity, longs(length, coded.index()));
            case Encoding.Nulls _,
                    Encoding.Bools _,
                    Encoding.Ints _,
                    Encoding.Reals _,
                    Encoding.Days _,
                    Encoding.Instants _ -> new ArrowArray(length, validity, fixedWidth(length, encoding), _ -> 0);
        };
    }

    private IntFunction<@Nullable Object> fixedWidth(int length, Encoding encoding) {
        return switch (encoding) {
            case Encoding.Ints ints -> {
                IntToLongFunction values = longs(length, ints);
                yield row -> {
                    long value = values.applyAsLong(row);
                    return value < 0 && !ints.signed() ? new BigInteger(Long.toUnsignedString(value)) : (Object) value;
                };
            }
            case Encoding.Reals(int bytes) -> {
                ByteBuffer values = buffer((long) length * bytes);
                yield row -> switch (bytes) {
                    case Short.BYTES -> (Object) Float.float16ToFloat(values.getShort(row * bytes));
                    case Float.BYTES -> (Object) values.getFloat(row * bytes);
                    default -> (Object) values.getDouble(row * bytes);
                };
            }
            case Encoding.Days _ -> {
                IntToLongFunction days = longs(length, new Encoding.Ints(Integer.BYTES, true));
                yield row -> LocalDate.ofEpochDay(days.applyAsLong(row));
            }
            case Encoding.Instants(long perSecond) -> {
                IntToLongFunction ticks = longs(length, new Encoding.Ints(Long.BYTES, true));
                yield row -> instant(ticks.applyAsLong(row), perSecond);
            }
            default -> {
                ByteBuffer bits = buffer(Math.ceilDiv(length, Byte.SIZE));
                yield row -> ArrowArray.bit(bits, row);
            }
        };
    }

    private IntToLongFunction longs(int length, Encoding.Ints type) {
        ByteBuffer values = buffer((long) length * type.bytes());
        long mask = type.signed() ? -1 : -1L >>> (Long.SIZE - Byte.SIZE * type.bytes());
        return switch (type.bytes()) {
            case Byte.BYTES -> row -> values.get(row) & mask;
            case Short.BYTES -> row -> values.getShort(row * Short.BYTES) & mask;
            case Integer.BYTES -> row -> values.getInt(row * Integer.BYTES) & mask;
            default -> row -> values.getLong(row * Long.BYTES);
        };
    }

    private ArrowArray bytes(int length, @Nullable ByteBuffer validity, Encoding.Bytes type) {
        ByteBuffer offsets = buffer(length == 0 ? 0 : (length + 1L) * type.offsetBytes());
        ByteBuffer data = buffer(0);
        IntUnaryOperator start = offsets(offsets, type.offsetBytes(), length, data.limit());
        return new ArrowArray(
                length,
                validity,
                row -> value(
                        data, start.applyAsInt(row), start.applyAsInt(row + 1) - start.applyAsInt(row), type.isText()),
                row -> start.applyAsInt(row + 1) - start.applyAsInt(row));
    }

    private ArrowArray views(int length, @Nullable ByteBuffer validity, boolean isText) {
        ByteBuffer views = buffer((long) length * VIEW_BYTES);
        require(nextView < header.variadicBufferCountsLength(), "its batch does not count its buffers");
        List<ByteBuffer> data = new ArrayList<>();
        for (long left = header.variadicBufferCounts(nextView++); left > 0; left--) {
            data.add(buffer(0));
        }
        IntFunction<@Nullable Object> values = row -> {
            int at = row * VIEW_BYTES;
            int size = views.getInt(at);
            if (size <= INLINE_VIEW_BYTES) {
                return value(views, at + Integer.BYTES, size, isText);
            }
            int buffer = views.getInt(at + 2 * Integer.BYTES);
            require(buffer >= 0 && buffer < data.size(), "a view names a buffer that is not there");
            return value(data.get(buffer), views.getInt(at + 3 * Integer.BYTES), size, isText);
        };
        return new ArrowArray(length, validity, values, row -> Math.max(0, views.getInt(row * VIEW_BYTES)));
    }

    private ArrowArray fixedLists(int length, @Nullable ByteBuffer validity, Encoding.FixedLists type) {
        int size = type.size();
        int firstNode = nextNode;
        ArrowArray elements = next(type.element());
        require((long) length * size <= elements.length, "its lists have too few elements");
        if (!type.element().equals(new Encoding.Reals(Float.BYTES))
                || header.nodes(firstNode).nullCount() != 0) {
            return lists(length, validity, row -> row * size, elements);
        }
        // Vectors are most of the bytes of a load that has them, so they are not boxed.
        FloatBuffer floats = bufferAt(nextBuffer - 1).asFloatBuffer();
        IntFunction<@Nullable Object> vectors = row -> {
            float[] vector = new float[size];
            floats.get(row * size, vector);
            return vector;
        };
        return new ArrowArray(length, validity, vectors, _ -> (long) Float.BYTES * size);
    }

    private static ArrowArray lists(
            int length, @Nullable ByteBuffer validity, IntUnaryOperator start, ArrowArray elements) {
        IntFunction<@Nullable Object> values = row -> {
            int from = start.applyAsInt(row);
            @Nullable Object[] list = new Object[start.applyAsInt(row + 1) - from];
            Arrays.setAll(list, i -> elements.get(from + i));
            return Arrays.asList(list);
        };
        return new ArrowArray(length, validity, values, row -> {
            long bytes = 0;
            // Past any limit on a row it need not be exact, and a list of nulls can be long at no cost to its sender.
            for (int i = start.applyAsInt(row), end = start.applyAsInt(row + 1);
                    i < end && bytes <= Integer.MAX_VALUE;
                    i++) {
                bytes += ELEMENT_BYTES + elements.bytes(i);
            }
            return bytes;
        });
    }

    /** Where each value starts, once it is known that they follow each other and end within {@code limit}. */
    private static IntUnaryOperator offsets(ByteBuffer offsets, int width, int length, int limit) {
        long previous = 0;
        for (int row = 0; length > 0 && row <= length; row++) {
            long offset = width == Integer.BYTES ? offsets.getInt(row * width) : offsets.getLong(row * width);
            require(previous <= offset && offset <= limit, "its offsets go backwards, or past its values");
            previous = offset;
        }
        // The low half comes first, and the high half is zero.
        return row -> offsets.getInt(row * width);
    }

    private static Object value(ByteBuffer data, int offset, int size, boolean isText) {
        require(offset >= 0 && size >= 0 && size <= data.limit() - offset, "a value lies outside its buffer");
        int from = data.arrayOffset() + offset;
        if (!isText) {
            return Arrays.copyOfRange(data.array(), from, from + size);
        }
        String text = new String(data.array(), from, size, UTF_8);
        if (text.indexOf('\uFFFD') >= 0 && !Utf8.isWellFormed(data.array(), from, size)) {
            throw GraphException.invalidInput("the text is not UTF-8");
        }
        return text;
    }

    private static Instant instant(long ticks, long perSecond) {
        try {
            return Instant.ofEpochSecond(
                    Math.floorDiv(ticks, perSecond), Math.floorMod(ticks, perSecond) * (1_000_000_000 / perSecond));
        } catch (DateTimeException _) {
            throw GraphException.invalidInput("the timestamp " + ticks + " is out of range; check its unit");
        }
    }

    private ByteBuffer buffer(long leastBytes) {
        require(nextBuffer < header.buffersLength(), "its batch has too few buffers");
        ByteBuffer buffer = bufferAt(nextBuffer++);
        require(buffer.limit() >= leastBytes, "a buffer is too short for its values");
        return buffer;
    }

    private ByteBuffer bufferAt(int index) {
        Buffer place = header.buffers(index);
        long offset = place.offset(), length = place.length();
        require(offset >= 0 && length >= 0 && length <= body.length - offset, "a buffer lies outside its batch");
        return ByteBuffer.wrap(body).slice((int) offset, (int) length).order(LITTLE_ENDIAN);
    }

    private static int count(long length) {
        require(length >= 0 && length < Integer.MAX_VALUE, "an array has an impossible length");
        return (int) length;
    }

    private static void require(boolean condition, String problem) {
        if (!condition) {
            throw ArrowStream.malformed(problem);
        }
    }
}
