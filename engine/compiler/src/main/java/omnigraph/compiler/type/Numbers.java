package omnigraph.compiler.type;

import java.math.BigDecimal;
import java.math.BigInteger;
import omnigraph.compiler.error.GraphException;

/** Fits numbers to the numeric types. */
public final class Numbers {
    private static final int MAX_INTEGER_TEXT = 40;
    private static final long BELOW_F32_PRECISION = (1L << 29) - 1;
    private static final long HALF_OF_F32_STEP = 1L << 28;

    private Numbers() {}

    /** The mathematical value of a stored number. */
    public static BigDecimal exact(Object stored, Scalar type) {
        if (stored instanceof Double real) {
            return new BigDecimal(real);
        }
        long bits = (Long) stored;
        return type == Scalar.U64 && bits < 0 ? new BigDecimal(Long.toUnsignedString(bits)) : BigDecimal.valueOf(bits);
    }

    static boolean isSmallInteger(Object raw) {
        return raw instanceof Long || raw instanceof Integer || raw instanceof Short || raw instanceof Byte;
    }

    static Long integer(Object raw, Scalar type) {
        if (isSmallInteger(raw)) {
            long value = ((Number) raw).longValue();
            if (!fits(value, type)) {
                throw outOfRange(raw, type);
            }
            return raw instanceof Long boxed ? boxed : Long.valueOf(value);
        }
        if (raw instanceof BigInteger big) {
            if (big.bitLength() < Long.SIZE) {
                return integer(big.longValue(), type);
            }
            if (type != Scalar.U64 || big.signum() < 0 || big.bitLength() > Long.SIZE) {
                throw outOfRange(raw, type);
            }
            return big.longValue();
        }
        if (raw instanceof String text && isDecimal(text)) {
            return integer(new BigInteger(text), type);
        }
        throw Values.mismatch(raw, type);
    }

    static double real(Object raw, Scalar type) {
        if (!(raw instanceof Number number)) {
            throw Values.mismatch(raw, type);
        }
        double value = type == Scalar.F32 ? narrow(number) : number.doubleValue();
        if (!Double.isFinite(value)) {
            throw outOfRange(raw, type);
        }
        return value;
    }

    private static float narrow(Number number) {
        // A double halfway between two floats may have been rounded there from the text of either. Its own text says
        // which.
        if (number instanceof Double real
                && (Double.doubleToRawLongBits(real) & BELOW_F32_PRECISION) == HALF_OF_F32_STEP) {
            return Float.parseFloat(real.toString());
        }
        return number.floatValue();
    }

    private static boolean fits(long value, Scalar type) {
        if (type == Scalar.I32) {
            return value == (int) value;
        }
        return type == Scalar.U32 ? value >>> Integer.SIZE == 0 : type != Scalar.U64 || value >= 0;
    }

    private static boolean isDecimal(String text) {
        int start = text.startsWith("-") ? 1 : 0;
        return text.length() > start
                && text.length() <= MAX_INTEGER_TEXT
                && text.chars().skip(start).allMatch(c -> c >= '0' && c <= '9');
    }

    private static GraphException outOfRange(Object raw, Scalar type) {
        return GraphException.invalidInput(Values.describe(raw) + " is out of range for " + type);
    }
}
