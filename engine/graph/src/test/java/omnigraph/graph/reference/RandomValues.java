package omnigraph.graph.reference;

import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Collectors;
import omnigraph.graph.reference.Type.Scalar;

/** Values that often collide, and often sit where types end or representations disagree. */
final class RandomValues {
    /** U+FF5E sorts after a surrogate pair in Java, and before it in UTF-8. */
    private static final List<String> TEXT = List.of(
            "a",
            "a",
            "b",
            "ab",
            "A",
            " ",
            "é",
            "～",
            "😀",
            "𝒳",
            "日本",
            "\"",
            "\\",
            "\n",
            "%",
            "_",
            "'",
            "\u007f",
            "longer than eight bytes");

    private static final List<Long> I32S = List.of((long) Integer.MIN_VALUE, (long) Integer.MAX_VALUE, (1L << 24) + 1);
    private static final List<Long> U32S = List.of(1L << 31, (1L << 32) - 1, (1L << 24) + 1);
    private static final List<Long> I64S = List.of(
            Long.MIN_VALUE,
            Long.MAX_VALUE,
            Long.MAX_VALUE - 1,
            (1L << 53) - 1,
            1L << 53,
            (1L << 53) + 1,
            -(1L << 53) - 1,
            1L << 32,
            -1L);
    private static final List<Float> F32S = List.of(
            0.1f,
            0.99f,
            -0.0f,
            0x1p24f,
            0x1p31f,
            0x1p63f,
            1e20f,
            1e-7f,
            Float.MAX_VALUE,
            -Float.MAX_VALUE,
            Float.MIN_NORMAL);
    private static final List<Double> F64S = List.of(
            0.1,
            (double) 0.1f,
            -0.0,
            0x1p53,
            0x1p53 + 2,
            -0x1p53,
            0x1p63,
            -0x1p63,
            0x1p64,
            0x1p31,
            1e20,
            1e-7,
            Double.MAX_VALUE,
            -Double.MAX_VALUE,
            Double.MIN_NORMAL);

    /** All far from today, so that it does not matter when {@code now()} is read. */
    private static final List<String> INSTANTS = List.of(
            "0001-01-01T00:00:00Z", "1969-12-31T23:59:59.999Z", "2000-02-29T12:00:00.050Z", "9999-12-31T23:59:59.999Z");

    private final Dice dice;
    private final int spread;
    private final int extremePercent;

    /** Ordinary values are drawn from about {@code spread} different ones. */
    RandomValues(Dice dice, int spread) {
        this.dice = dice;
        this.spread = spread;
        extremePercent = dice.pick(List.of(0, 10, 40));
    }

    Object of(Type type) {
        if (type.nullable() && dice.chance(25)) {
            return null;
        }
        if (type.list()) {
            int size = type.dimension();
            return dice.repeat(size, size > 0 ? size : 3, () -> of(Type.of(type.scalar())));
        }
        if (!type.choices().isEmpty()) {
            return dice.pick(type.choices());
        }
        return dice.chance(extremePercent) ? extreme(type.scalar()) : ordinary(type.scalar());
    }

    private Object ordinary(Scalar scalar) {
        long number = dice.between(-spread / 3, spread);
        return switch (scalar) {
            case String -> String.join("", dice.repeat(0, 2, () -> dice.pick(TEXT))) + (spread > 100 ? number : "");
            case Bool -> dice.chance(50);
            case I32, I64 -> number;
            case U32 -> Math.abs(number);
            case U64 -> BigInteger.valueOf(number).abs();
            case F32 -> number / 2f;
            case F64 -> number / 2d;
            case Date -> LocalDate.ofEpochDay(number);
            case DateTime -> Instant.ofEpochMilli(number * 250);
            case Blob -> "base64:AAEC";
        };
    }

    private Object extreme(Scalar scalar) {
        return switch (scalar) {
            case String -> dice.oneOf("", "～", "😀", "a～", "a😀");
            case Bool, Blob -> ordinary(scalar);
            case I32 -> dice.pick(I32S);
            case U32 -> dice.pick(U32S);
            case I64 -> dice.pick(I64S);
            case U64 -> new BigInteger(Long.toUnsignedString(dice.pick(I64S)));
            case F32 -> dice.chance(80) ? dice.pick(F32S) : (float) dice.bits() / dice.bits();
            case F64 -> dice.chance(80) ? dice.pick(F64S) : (double) dice.bits() / dice.bits();
            case Date -> LocalDate.parse(dice.pick(INSTANTS).substring(0, 10));
            case DateTime -> Instant.parse(dice.pick(INSTANTS));
        };
    }

    /** The value as JSONL and arguments spell it. */
    static Object json(Object value) {
        return switch (value) {
            case null -> null;
            case List<?> list -> list.stream().map(RandomValues::json).toList();
            case LocalDate _, Instant _ -> value.toString();
            default -> value;
        };
    }

    /** Null, and integers past I64, can only be parameters. */
    static boolean hasLiteral(Object value) {
        return value instanceof List<?> list
                ? list.stream().allMatch(RandomValues::hasLiteral)
                : value != null && !(value instanceof BigInteger number && number.bitLength() > 63);
    }

    static String literal(Object value) {
        return switch (value) {
            case List<?> list -> list.stream().map(RandomValues::literal).collect(Collectors.joining(", ", "[", "]"));
            case String text ->
                '"' + text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
            case LocalDate date -> "date(\"" + date + "\")";
            case Instant instant -> "datetime(\"" + instant + "\")";
            default -> value.toString().replace('E', 'e');
        };
    }
}
