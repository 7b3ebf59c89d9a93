package omnigraph.compiler.type;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.ValueType.EnumOf;
import omnigraph.compiler.type.ValueType.ListOf;
import omnigraph.compiler.type.ValueType.VectorOf;
import org.jspecify.annotations.Nullable;

/**
 * Makes stored values. A value that does not fit is refused as invalid input, and the caller adds the place. Whether a
 * String belongs to its enum is a constraint, which is judged later.
 */
public final class Values {
    public static final String BASE64_PREFIX = "base64:";

    private static final int MAX_DESCRIBED_CHARACTERS = 60;

    private Values() {}

    /**
     * The stored value of a parameter.
     *
     * @param raw a String, Boolean, Number or List, as JSON gives them; or a {@code LocalDate}, {@code Instant},
     *     {@code float[]} or {@code byte[]}
     */
    public static Object fromJson(Object raw, ValueType type) {
        return read(raw, type, false);
    }

    /** As {@link #fromJson}, but a Date may also be a count of days, and a DateTime one of milliseconds. */
    public static Object fromRecord(Object raw, ValueType type) {
        return read(raw, type, true);
    }

    /** Converts between numeric types, lists of them and vectors, and from a String to an enum or a Blob. */
    public static Object convert(Object stored, ValueType from, ValueType to) {
        if (from.equals(to)) {
            return stored;
        }
        if (from instanceof ListOf(var element)) {
            return fromJson(map((List<?>) stored, value -> unsigned(value, element)), to);
        }
        return fromJson(unsigned(stored, from), to);
    }

    /** A short, single-line rendering for a message. */
    public static String describe(@Nullable Object raw) {
        return switch (raw) {
            case null -> "null";
            case String text -> JsonStrings.quote(abbreviate(text));
            case List<?> list -> "an array of " + list.size();
            case float[] vector -> "an array of " + vector.length;
            case Map<?, ?> _ -> "an object";
            case Object other -> abbreviate(other.toString());
        };
    }

    static GraphException mismatch(@Nullable Object raw, ValueType type) {
        return GraphException.invalidInput("expected " + type + ", found " + describe(raw));
    }

    private static Object read(Object raw, ValueType type, boolean counts) {
        return switch (type) {
            case Scalar scalar -> scalar(raw, scalar, counts);
            case EnumOf _ -> text(raw, type);
            case ListOf(var element) -> map(as(List.class, raw, type), value -> scalar(value, element, counts));
            case VectorOf vector -> vector(raw, vector);
        };
    }

    private static Object scalar(Object raw, Scalar type, boolean counts) {
        return switch (type) {
            case STRING -> text(raw, type);
            case BOOL -> as(Boolean.class, raw, type);
            case I32, I64, U32, U64 -> Numbers.integer(raw, type);
            case F32, F64 -> Numbers.real(raw, type);
            case DATE -> date(raw, counts);
            case DATE_TIME -> dateTime(raw, counts);
            case BLOB -> blob(raw);
        };
    }

    private static String text(Object raw, ValueType type) {
        String text = as(String.class, raw, type);
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i)) && !Character.isSupplementaryCodePoint(text.codePointAt(i++))) {
                throw GraphException.invalidInput("the text has an unpaired surrogate, which UTF-8 cannot hold");
            }
        }
        return text;
    }

    private static long date(Object raw, boolean counts) {
        if (raw instanceof LocalDate date) {
            return Temporals.checkedDays(date.toEpochDay());
        }
        return counts && Numbers.isSmallInteger(raw)
                ? Temporals.checkedDays(((Number) raw).longValue())
                : Temporals.parseDate(as(String.class, raw, Scalar.DATE));
    }

    private static long dateTime(Object raw, boolean counts) {
        if (raw instanceof Instant instant) {
            Temporals.checkedDays(Math.floorDiv(instant.getEpochSecond(), 86_400));
            return instant.toEpochMilli();
        }
        return counts && Numbers.isSmallInteger(raw)
                ? Temporals.checkedMillis(((Number) raw).longValue())
                : Temporals.parseDateTime(as(String.class, raw, Scalar.DATE_TIME));
    }

    private static BlobValue blob(Object raw) {
        if (raw instanceof byte[] bytes) {
            return new BlobValue.Inline(ByteBuffer.wrap(bytes));
        }
        String text = text(raw, Scalar.BLOB);
        if (!text.startsWith(BASE64_PREFIX)) {
            return new BlobValue.External(text);
        }
        try {
            return blob(Base64.getDecoder().decode(text.substring(BASE64_PREFIX.length())));
        } catch (IllegalArgumentException e) {
            throw GraphException.invalidInput("the Blob is not valid base64: " + e.getMessage());
        }
    }

    private static float[] vector(Object raw, VectorOf type) {
        float[] vector;
        if (raw instanceof float[] given) {
            vector = given.clone();
        } else {
            List<?> elements = as(List.class, raw, type);
            vector = new float[elements.size()];
            int i = 0;
            for (Object element : elements) {
                vector[i++] = (float) Numbers.real(element, Scalar.F32);
            }
        }
        if (vector.length != type.dimension()) {
            throw mismatch(raw, type);
        }
        for (float element : vector) {
            if (!Float.isFinite(element)) {
                throw GraphException.invalidInput("a vector cannot hold " + element);
            }
        }
        return vector;
    }

    private static List<Object> map(List<?> elements, UnaryOperator<Object> function) {
        Object[] values = new Object[elements.size()];
        int i = 0;
        for (Object element : elements) {
            if (element == null) {
                throw GraphException.invalidInput("a list cannot hold null");
            }
            values[i++] = function.apply(element);
        }
        return List.of(values);
    }

    private static Object unsigned(Object stored, ValueType type) {
        return type == Scalar.U64 && stored instanceof Long bits && bits < 0
                ? new BigInteger(Long.toUnsignedString(bits))
                : stored;
    }

    private static <T> T as(Class<T> expected, Object raw, ValueType type) {
        if (!expected.isInstance(raw)) {
            throw mismatch(raw, type);
        }
        return expected.cast(raw);
    }

    private static String abbreviate(String text) {
        return text.codePointCount(0, text.length()) <= MAX_DESCRIBED_CHARACTERS
                ? text
                : text.substring(0, text.offsetByCodePoints(0, MAX_DESCRIBED_CHARACTERS)) + "...";
    }
}
