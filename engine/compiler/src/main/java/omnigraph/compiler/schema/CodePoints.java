package omnigraph.compiler.schema;

import java.util.BitSet;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Sets of code points, taken from the JDK's Unicode tables and written out as RE2 character classes. */
final class CodePoints {
    private static final int END = Character.MAX_CODE_POINT + 1;
    private static final int MAX_CACHED_CLASSES = 64;

    /** Listing a class means testing every code point, which takes some tens of milliseconds. */
    private static final Map<String, BitSet> CACHE = new ConcurrentHashMap<>();

    private CodePoints() {}

    /** The members of a class of {@code java.util.regex}, such as {@code (?U)\w}. */
    static BitSet of(String javaClass) {
        if (CACHE.size() > MAX_CACHED_CLASSES) {
            CACHE.clear();
        }
        return (BitSet) CACHE.computeIfAbsent(javaClass, CodePoints::list).clone();
    }

    static BitSet negate(BitSet members) {
        members.flip(0, END);
        return members;
    }

    /** The negation is left to RE2, which must fold case before it negates. */
    static String toClass(BitSet members, boolean negated) {
        if (members.isEmpty()) {
            return toClass(negate(new BitSet()), !negated);
        }
        var text = new StringBuilder(negated ? "[^" : "[");
        for (int first = members.nextSetBit(0); first >= 0; first = members.nextSetBit(members.nextClearBit(first))) {
            text.append(escape(first)).append('-').append(escape(members.nextClearBit(first) - 1));
        }
        return text.append(']').toString();
    }

    static String escape(int codePoint) {
        return "\\x{" + Integer.toHexString(codePoint) + "}";
    }

    private static BitSet list(String javaClass) {
        Pattern runs = Pattern.compile(javaClass + "++");
        int[] codePoints = IntStream.concat(
                        IntStream.range(0, Character.MIN_SURROGATE), IntStream.range(Character.MAX_SURROGATE + 1, END))
                .toArray();
        var all = new String(codePoints, 0, codePoints.length);
        var members = new BitSet();
        for (Matcher run = runs.matcher(all); run.find(); ) {
            members.set(all.codePointAt(run.start()), all.codePointBefore(run.end()) + 1);
        }
        return members;
    }
}
