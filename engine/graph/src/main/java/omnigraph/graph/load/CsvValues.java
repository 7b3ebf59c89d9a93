package omnigraph.graph.load;

import java.math.BigInteger;
import java.text.Format;
import java.text.ParsePosition;
import java.time.LocalDate;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;
import omnigraph.compiler.type.Values;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.NumberInput;

/** Respells the text of a CSV field as JSON would give it, so that {@link Values} judges both formats. */
final class CsvValues {
    private static final int MAX_NUMBER_CHARS = 1000;
    private static final int MAX_DIGITS_OF_ANY_LONG = 18;

    /** Data frames write a column of integers as 36.0 once it has a gap. 1.000 could be a thousand. */
    private static final Pattern INTEGER = Pattern.compile("([+-]?\\d+)(\\.00?)?");

    private static final Pattern GROUPED_OR_COMMA =
            Pattern.compile("[+-]?[\\d.,'\\h]*[,'\\h][\\d.,]+|[+-]?\\d{1,3}(\\.\\d{3})+");
    private static final Pattern YEAR_LAST = Pattern.compile("\\d{1,2}[/.-]\\d{1,2}[/.-]\\d{2,4}\\b.*");

    /** The ways to write a day that have one meaning. */
    private static final List<Format> DAYS = Stream.of(
                    "uuuu/M/d",
                    "uuuu.M.d",
                    "uuuu-M-d",
                    "d MMM uuuu",
                    "d MMMM uuuu",
                    "d-MMM-uuuu",
                    "MMM d[,] uuuu",
                    "MMMM d[,] uuuu")
            .map(pattern -> new DateTimeFormatterBuilder()
                    .parseCaseInsensitive()
                    .appendPattern(pattern)
                    .toFormatter(Locale.US)
                    .withResolverStyle(ResolverStyle.STRICT)
                    .toFormat())
            .toList();

    private CsvValues() {}

    /** The stored value. Spaces around it count only in a String. */
    static @Nullable Object read(String field, ValueType type) {
        String text = type == Scalar.STRING ? field : field.strip();
        if (text.isEmpty()) {
            return null;
        }
        if (type.isText()) {
            return text;
        }
        // As a parameter, not as a record: a number here may be a spreadsheet's count of days, which starts in 1899.
        return Values.fromJson(
                switch ((Scalar) type) {
                    case BOOL -> text.equalsIgnoreCase("true") ? true : text.equalsIgnoreCase("false") ? false : text;
                    case I32, I64, U32, U64 -> integer(text);
                    case F32, F64 -> real(text);
                    case DATE, DATE_TIME -> withIsoDay(text);
                    case STRING, BLOB -> text;
                },
                type);
    }

    private static Object integer(String text) {
        if (text.length() <= MAX_DIGITS_OF_ANY_LONG && isDigitsOr(text, text.charAt(0) == '-' ? 1 : 0, "")) {
            return Long.parseLong(text);
        }
        Matcher whole = INTEGER.matcher(text);
        return text.length() <= MAX_NUMBER_CHARS && whole.matches() ? new BigInteger(whole.group(1)) : notNumber(text);
    }

    private static Object real(String text) {
        try {
            // The parser would also take Java's own spellings, such as 1f and 0x1p3.
            return text.length() <= MAX_NUMBER_CHARS && isDigitsOr(text, 0, ".-+eE")
                    ? NumberInput.parseDouble(text, true)
                    : notNumber(text);
        } catch (NumberFormatException _) {
            return notNumber(text);
        }
    }

    private static String notNumber(String text) {
        if (text.length() <= MAX_NUMBER_CHARS && GROUPED_OR_COMMA.matcher(text).matches()) {
            throw GraphException.invalidInput(
                    Values.describe(text) + " has a decimal comma or a thousands separator; write numbers as 1234.5");
        }
        return text;
    }

    private static boolean isDigitsOr(String text, int from, String others) {
        for (int at = from; at < text.length(); at++) {
            char next = text.charAt(at);
            if ((next < '0' || next > '9') && others.indexOf(next) < 0) {
                return false;
            }
        }
        return from < text.length();
    }

    /** What follows the day stays as it is. */
    private static String withIsoDay(String text) {
        if (text.length() >= 10
                && text.charAt(4) == '-'
                && text.charAt(7) == '-'
                && Character.isDigit(text.charAt(9))) {
            return text;
        }
        for (Format spelling : DAYS) {
            ParsePosition end = new ParsePosition(0);
            if (spelling.parseObject(text, end) instanceof TemporalAccessor day) {
                return LocalDate.from(day) + text.substring(end.getIndex());
            }
        }
        if (YEAR_LAST.matcher(text).matches()) {
            throw GraphException.invalidInput(Values.describe(text)
                    + " is spelled in a way that puts the day first in some countries and the month in others; "
                    + "write dates as 2031-03-09");
        }
        return text;
    }
}
