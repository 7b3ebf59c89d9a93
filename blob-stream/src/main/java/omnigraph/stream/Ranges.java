package omnigraph.stream;

/** The {@code Range} header. HTTP lets a server ignore it, and we do unless it holds one well-formed range of bytes. */
final class Ranges {
    private static final String UNIT = "bytes=";
    private static final long ABSENT = -1;
    private static final long MALFORMED = -2;

    private Ranges() {}

    static Answer select(String header, long length) {
        int dash = header.indexOf('-');
        if (dash < 0 || !header.regionMatches(true, 0, UNIT, 0, UNIT.length())) {
            return new Answer.Whole();
        }
        long first = number(header, UNIT.length(), dash);
        long last = number(header, dash + 1, header.length());
        if (first == MALFORMED || last == MALFORMED) {
            return new Answer.Whole();
        }
        if (first == ABSENT) {
            return last == ABSENT ? new Answer.Whole() : clamp(Math.max(0, length - last), length, length);
        }
        if (last == ABSENT) {
            return clamp(first, Math.max(first, length), length);
        }
        return last < first ? new Answer.Whole() : clamp(first, last == Long.MAX_VALUE ? last : last + 1, length);
    }

    private static Answer clamp(long start, long end, long length) {
        return start < length ? new Answer.Part(start, Math.min(end, length)) : new Answer.Unsatisfiable(start, end);
    }

    /** Saturates, since a position too large for a long is still well formed. */
    private static long number(String text, int from, int to) {
        long value = 0;
        for (int i = from; i < to; i++) {
            int digit = text.charAt(i) - '0';
            if (digit < 0 || digit > 9) {
                return MALFORMED;
            }
            value = value > (Long.MAX_VALUE - digit) / 10 ? Long.MAX_VALUE : value * 10 + digit;
        }
        return from == to ? ABSENT : value;
    }
}
