package omnigraph.compiler.type;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import omnigraph.compiler.error.GraphException;

/**
 * The text of Dates (days from 1970-01-01) and DateTimes (UTC milliseconds). Both are confined to the years 0000 to
 * 9999, so that whatever is stored can be written and read back.
 */
public final class Temporals {
    private static final long MILLIS_PER_DAY = 86_400_000;
    private static final long FIRST_DAY = LocalDate.of(0, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
    private static final int DATE_LENGTH = "2031-03-09".length();

    private Temporals() {}

    /** A time may follow the day only if it is exactly midnight. Its offset never moves the day. */
    public static long parseDate(String text) {
        var reader = new Reader(text, "a Date such as 2031-03-09");
        long day = reader.day();
        if (!reader.atEnd()) {
            if (reader.timeOfDay() != 0 || reader.truncated) {
                throw GraphException.invalidInput(
                        Values.describe(text) + " has a time of day, which a Date cannot hold");
            }
            reader.offset();
        }
        return day;
    }

    /** Without an offset the time is UTC. Digits below a millisecond are dropped. */
    public static long parseDateTime(String text) {
        var reader = new Reader(text, "a DateTime such as 2031-03-09T08:00:00Z");
        long midnight = reader.day() * MILLIS_PER_DAY;
        return reader.atEnd() ? midnight : checkedMillis(midnight + reader.timeOfDay() - reader.offset());
    }

    public static String formatDate(long days) {
        return LocalDate.ofEpochDay(days).toString();
    }

    /** {@code 2031-03-09T08:00:00}, followed by the milliseconds unless they are zero. */
    public static String formatDateTime(long millis) {
        LocalDate date = LocalDate.ofEpochDay(Math.floorDiv(millis, MILLIS_PER_DAY));
        int time = (int) Math.floorMod(millis, MILLIS_PER_DAY);
        char[] text = "0000-00-00T00:00:00.000".toCharArray();
        writeDigits(text, 4, date.getYear());
        writeDigits(text, 7, date.getMonthValue());
        writeDigits(text, 10, date.getDayOfMonth());
        writeDigits(text, 13, time / 3_600_000);
        writeDigits(text, 16, time / 60_000 % 60);
        writeDigits(text, 19, time / 1000 % 60);
        writeDigits(text, 23, time % 1000);
        return new String(text, 0, time % 1000 == 0 ? 19 : 23);
    }

    static long checkedDays(long days) {
        if (days < FIRST_DAY || days > LAST_DAY) {
            throw GraphException.invalidInput("the date lies outside the years 0000 to 9999");
        }
        return days;
    }

    static long checkedMillis(long millis) {
        checkedDays(Math.floorDiv(millis, MILLIS_PER_DAY));
        return millis;
    }

    private static void writeDigits(char[] text, int end, int value) {
        for (int rest = value, at = end - 1; rest > 0; rest /= 10, at--) {
            text[at] = (char) ('0' + rest % 10);
        }
    }

    /** Several times quicker than {@code DateTimeFormatter}, which a bulk load would otherwise wait for. */
    private static final class Reader {
        private final String text;
        private final String expected;
        private int at;
        private boolean truncated;

        Reader(String text, String expected) {
            this.text = text;
            this.expected = expected;
        }

        long day() {
            require(text.length() >= DATE_LENGTH);
            int year = digits(4, 9999);
            require(skip('-'));
            int month = digits(2, 12);
            require(month >= 1 && skip('-'));
            int day = digits(2, Month.of(month).length(Year.isLeap(year)));
            require(day >= 1);
            return LocalDate.of(year, month, day).toEpochDay();
        }

        long timeOfDay() {
            require(skip('T') || skip('t') || skip(' '));
            long millis = digits(2, 23) * 3_600_000L;
            require(skip(':'));
            millis += digits(2, 59) * 60_000L;
            if (skip(':')) {
                millis += digits(2, 59) * 1000L;
                millis += skip('.') ? fraction() : 0;
            }
            return millis;
        }

        /** Reads the rest of the text. */
        long offset() {
            long minutes = 0;
            boolean west = skip('-');
            if (west || skip('+')) {
                minutes = digits(2, 23) * 60L;
                minutes += skip(':') || !atEnd() ? digits(2, 59) : 0;
            } else {
                require(atEnd() || skip('Z') || skip('z'));
            }
            require(atEnd());
            return (west ? -minutes : minutes) * 60_000;
        }

        boolean atEnd() {
            return at == text.length();
        }

        private int fraction() {
            int millis = 0;
            int weight = 100;
            do {
                int digit = digits(1, 9);
                millis += digit * weight;
                truncated |= weight == 0 && digit != 0;
                weight /= 10;
            } while (atDigit());
            return millis;
        }

        private int digits(int count, int max) {
            int value = 0;
            for (int i = 0; i < count; i++) {
                require(atDigit());
                value = value * 10 + text.charAt(at++) - '0';
            }
            require(value <= max);
            return value;
        }

        private boolean atDigit() {
            return !atEnd() && text.charAt(at) >= '0' && text.charAt(at) <= '9';
        }

        private boolean skip(char wanted) {
            boolean found = !atEnd() && text.charAt(at) == wanted;
            at += found ? 1 : 0;
            return found;
        }

        private void require(boolean condition) {
            if (!condition) {
                throw GraphException.invalidInput("expected " + expected + ", found " + Values.describe(text));
            }
        }
    }
}
