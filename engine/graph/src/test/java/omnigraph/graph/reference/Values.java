package omnigraph.graph.reference;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;

/**
 * How values are read and ordered. A value is null, a String, Boolean, Long, BigInteger (U64 only), Float, Double,
 * LocalDate, Instant, {@link Entity} or a list.
 */
final class Values {
    private Values() {}

    static Object read(JsonNode json, Type type) {
        if (json == null || json.isNull()) {
            return null;
        }
        if (type.list()) {
            return json.valueStream()
                    .map(element -> read(element, Type.of(type.scalar())))
                    .toList();
        }
        String text = json.asText();
        return switch (type.scalar()) {
            case String, Blob -> text;
            case Bool -> json.booleanValue();
            case I32, I64, U32 -> Long.valueOf(text);
            case U64 -> new BigInteger(text);
            case F32 -> Float.valueOf(text);
            case F64 -> Double.valueOf(text);
            case Date -> LocalDate.parse(text);
            case DateTime ->
                text.contains("T")
                        ? OffsetDateTime.parse(text).toInstant()
                        : LocalDate.parse(text).atStartOfDay().toInstant(ZoneOffset.UTC);
        };
    }

    /** Null is smallest. */
    static int compare(Object left, Object right) {
        if (left == null || right == null) {
            return Boolean.compare(left != null, right != null);
        }
        return switch (left) {
            case String text -> Arrays.compareUnsigned(text.getBytes(UTF_8), ((String) right).getBytes(UTF_8));
            case Boolean flag -> flag.compareTo((Boolean) right);
            case LocalDate date -> date.compareTo((LocalDate) right);
            case Instant instant -> instant.compareTo((Instant) right);
            case Number number
            when isInteger(number) && isInteger(right) -> exact(number).compareTo(exact(right));
            // Adding zero turns -0.0 into 0.0.
            case Number number -> Double.compare(number.doubleValue() + 0.0, ((Number) right).doubleValue() + 0.0);
            case Entity entity -> {
                int byType = compare(entity.get("@type"), ((Entity) right).get("@type"));
                yield byType != 0 ? byType : compare(entity.id(), ((Entity) right).id());
            }
            default -> throw new IllegalArgumentException(left + " has no order");
        };
    }

    /** A float literal becomes an integer beside an integer whose type holds it exactly. */
    static Object literalBeside(Object literal, Object other) {
        if (literal instanceof Double number && isInteger(other) && number == Math.rint(number)) {
            BigInteger whole = exact(number).toBigIntegerExact();
            boolean fits =
                    other instanceof Long ? whole.bitLength() < 64 : whole.signum() >= 0 && whole.bitLength() <= 64;
            return fits ? whole : literal;
        }
        return literal;
    }

    static boolean isInteger(Object value) {
        return value instanceof Long || value instanceof BigInteger;
    }

    static BigDecimal exact(Object number) {
        return isInteger(number) ? new BigDecimal(number.toString()) : new BigDecimal(((Number) number).doubleValue());
    }

    /** Equal for values that are one group. */
    static Object groupKey(Object value) {
        return switch (value) {
            case null -> null;
            case Number number -> exact(number);
            case List<?> list -> list.stream().map(Values::groupKey).toList();
            default -> value;
        };
    }

    /** A key member's part of an id. */
    static String idText(Object value) {
        return switch (value) {
            case LocalDate date -> Long.toString(date.toEpochDay());
            case Instant instant -> Long.toString(instant.toEpochMilli());
            case Number number -> shortest(number).toPlainString();
            default -> value.toString();
        };
    }

    /** The fewest digits that tell a number from its neighbours of the same width. */
    static BigDecimal shortest(Number number) {
        return new BigDecimal(number.toString()).stripTrailingZeros();
    }
}
