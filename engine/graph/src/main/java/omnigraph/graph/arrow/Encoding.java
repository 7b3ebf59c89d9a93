package omnigraph.graph.arrow;

import java.util.List;
import omnigraph.compiler.error.GraphException;
import org.apache.arrow.flatbuf.Date;
import org.apache.arrow.flatbuf.DateUnit;
import org.apache.arrow.flatbuf.DictionaryEncoding;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.FixedSizeList;
import org.apache.arrow.flatbuf.FloatingPoint;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.Precision;
import org.apache.arrow.flatbuf.TimeUnit;
import org.apache.arrow.flatbuf.Timestamp;
import org.apache.arrow.flatbuf.Type;

/** How a field's values lie in a batch, for each Arrow type that some property can hold. */
sealed interface Encoding {
    record Nulls() implements Encoding {}

    record Bools() implements Encoding {}

    record Ints(int bytes, boolean signed) implements Encoding {}

    record Reals(int bytes) implements Encoding {}

    record Days() implements Encoding {}

    record Instants(long ticksPerSecond) implements Encoding {}

    record Bytes(int offsetBytes, boolean isText) implements Encoding {}

    record Views(boolean isText) implements Encoding {}

    record Lists(int offsetBytes, Encoding element) implements Encoding {}

    record FixedLists(int size, Encoding element) implements Encoding {}

    record Coded(long dictionary, Ints index, Encoding values) implements Encoding {}

    static Encoding of(Field field) {
        return of(field, true);
    }

    /** Lists do not nest, so neither does this, whatever a field's children point to. */
    private static Encoding of(Field field, boolean mayBeList) {
        DictionaryEncoding dictionary = field.dictionary();
        if (dictionary == null) {
            return plain(field, mayBeList);
        }
        Int index = dictionary.indexType();
        return new Coded(
                dictionary.id(), index == null ? new Ints(Integer.BYTES, true) : ints(index), plain(field, false));
    }

    private static Encoding plain(Field field, boolean mayBeList) {
        byte type = field.typeType();
        return switch (type) {
            case Type.Null -> new Nulls();
            case Type.Bool -> new Bools();
            case Type.Int -> ints(details(field, new Int()));
            case Type.FloatingPoint ->
                new Reals(
                        switch (details(field, new FloatingPoint()).precision()) {
                            case Precision.HALF -> Short.BYTES;
                            case Precision.SINGLE -> Float.BYTES;
                            case Precision.DOUBLE -> Double.BYTES;
                            default -> throw ArrowStream.malformed("a float has no known precision");
                        });
            case Type.Date -> details(field, new Date()).unit() == DateUnit.DAY ? new Days() : new Instants(1_000);
            case Type.Timestamp ->
                new Instants(
                        switch (details(field, new Timestamp()).unit()) {
                            case TimeUnit.SECOND -> 1;
                            case TimeUnit.MILLISECOND -> 1_000;
                            case TimeUnit.MICROSECOND -> 1_000_000;
                            case TimeUnit.NANOSECOND -> 1_000_000_000;
                            default -> throw ArrowStream.malformed("a timestamp has no known unit");
                        });
            case Type.Utf8, Type.Binary -> new Bytes(Integer.BYTES, type == Type.Utf8);
            case Type.LargeUtf8, Type.LargeBinary -> new Bytes(Long.BYTES, type == Type.LargeUtf8);
            case Type.Utf8View, Type.BinaryView -> new Views(type == Type.Utf8View);
            case Type.List -> new Lists(Integer.BYTES, element(field, mayBeList));
            case Type.LargeList -> new Lists(Long.BYTES, element(field, mayBeList));
            case Type.FixedSizeList -> {
                int size = details(field, new FixedSizeList()).listSize();
                if (size < 1) {
                    throw ArrowStream.malformed("a list of fixed size has no elements");
                }
                yield new FixedLists(size, element(field, mayBeList));
            }
            case Type.Struct_ ->
                throw GraphException.invalidInput(
                        "no property holds a struct; leave the column out, or for a Blob send its bytes as binary");
            default ->
                throw GraphException.invalidInput("no property holds the Arrow type %s; cast the column"
                        .formatted(type > 0 && type < Type.names.length ? Type.name(type) : type));
        };
    }

    private static Ints ints(Int type) {
        if (!List.of(Byte.SIZE, Short.SIZE, Integer.SIZE, Long.SIZE).contains(type.bitWidth())) {
            throw ArrowStream.malformed("an integer has " + type.bitWidth() + " bits");
        }
        return new Ints(type.bitWidth() / Byte.SIZE, type.isSigned());
    }

    private static Encoding element(Field list, boolean isAllowed) {
        if (!isAllowed) {
            throw GraphException.invalidInput("no property holds lists within a list or a dictionary");
        }
        if (list.childrenLength() != 1) {
            throw ArrowStream.malformed("a list needs one field for its elements");
        }
        return of(list.children(0), false);
    }

    private static <T extends com.google.flatbuffers.Table> T details(Field field, T type) {
        if (field.type(type) == null) {
            throw ArrowStream.malformed("a field has no type");
        }
        return type;
    }
}
