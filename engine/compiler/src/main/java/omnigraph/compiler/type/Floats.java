package omnigraph.compiler.type;

import java.math.BigDecimal;

/** The text of finite floats: the fewest digits that read back as the same value at the value's own width. */
public final class Floats {
    private static final int MIN_PLAIN_EXPONENT = -5;
    private static final int MAX_PLAIN_EXPONENT = 9;

    private Floats() {}

    /** As results and exports write it: {@code 3.0}, {@code 0.99}, {@code 1.0e20}. */
    public static String format(double value, Scalar type) {
        String text = shortest(value, type);
        int e = text.indexOf('E');
        if (e < 0) {
            return text;
        }
        int exponent = Integer.parseInt(text, e + 1, text.length(), 10);
        if (exponent < MIN_PLAIN_EXPONENT || exponent > MAX_PLAIN_EXPONENT) {
            return text.replace('E', 'e');
        }
        String plain = plain(value, type);
        return plain.contains(".") ? plain : plain + ".0";
    }

    /** As an id holds it: no exponent, no trailing {@code .0}, and no sign on zero. */
    public static String plain(double value, Scalar type) {
        return new BigDecimal(shortest(value, type)).stripTrailingZeros().toPlainString();
    }

    private static String shortest(double value, Scalar type) {
        return type == Scalar.F32 ? Float.toString((float) value) : Double.toString(value);
    }
}
