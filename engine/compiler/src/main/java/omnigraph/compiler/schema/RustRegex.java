package omnigraph.compiler.schema;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.BitSet;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Translates the regex dialect of {@code @check}, which is that of Rust's regex crate, to RE2.
 *
 * <p>The two agree on structure. They differ in their classes, which in Rust know Unicode, nest and have set
 * operations, so each class is worked out here and written as plain ranges. One difference stays: RE2 has only an
 * ASCII {@code \b}.
 */
final class RustRegex {
    static final int MAX_LENGTH = 2048;
    static final int MAX_DEPTH = 64;

    /** Matching recurses through the program, and takes time in proportion to it. */
    static final int MAX_INSTRUCTIONS = 5000;

    private static final String CONTROL_ESCAPES = "afnrtv";
    private static final String CONTROLS = "\007\f\n\r\t\013";
    private static final java.util.regex.Pattern REPETITION = java.util.regex.Pattern.compile("\\d+(,\\d*)?");
    private static final Map<String, String> POSIX_EXCEPTIONS =
            Map.of("word", "\\w", "ascii", "\\p{ASCII}", "xdigit", "\\p{XDigit}");

    private final String pattern;
    private final StringBuilder out = new StringBuilder();
    private int at;
    private int depth;
    private boolean verbose;
    private boolean unicode = true;

    private RustRegex(String pattern) {
        this.pattern = pattern;
    }

    static Pattern compile(String pattern) {
        require(pattern.length() <= MAX_LENGTH, "it is longer than " + MAX_LENGTH + " characters");
        var translation = new RustRegex(pattern);
        translation.sequence();
        require(translation.at == pattern.length(), "unopened group");
        Pattern compiled = Pattern.compile(translation.out.toString());
        require(compiled.programSize() <= MAX_INSTRUCTIONS, "it repeats too much");
        return compiled;
    }

    private void sequence() {
        while (hasMore() && !pattern.startsWith(")", at)) {
            if (skip("(")) {
                group();
            } else if (skip("[")) {
                boolean negated = skip("^");
                out.append(CodePoints.toClass(bracket(), negated));
            } else if (skip("{")) {
                String counts = until("}").replace(" ", "");
                require(REPETITION.matcher(counts).matches(), "a repetition is {n}, {n,} or {n,m}");
                out.append('{').append(counts).append('}');
            } else if (skip("\\")) {
                escape();
            } else {
                out.appendCodePoint(next());
            }
        }
    }

    private void group() {
        boolean outerVerbose = verbose;
        boolean outerUnicode = unicode;
        require(!(skip("?=") || skip("?!") || skip("?<=") || skip("?<!")), "look-around is not supported");
        String flags = "";
        if (skip("?<") || skip("?P<")) {
            until(">");
        } else if (skip("?")) {
            flags = flags();
            if (skip(")")) {
                out.append(flags.isEmpty() ? "" : "(?" + flags + ")");
                return;
            }
            require(skip(":"), "the flags are i, m, s, U, u and x");
        }
        enter();
        out.append("(?").append(flags).append(':');
        sequence();
        require(skip(")"), "unclosed group");
        out.append(')');
        depth--;
        verbose = outerVerbose;
        unicode = outerUnicode;
    }

    /** Acts on the flags that RE2 lacks, and returns the others. */
    private String flags() {
        var kept = new StringBuilder();
        boolean on = true;
        while (at < pattern.length() && "imsUux-".indexOf(pattern.charAt(at)) >= 0) {
            int flag = next();
            on &= flag != '-';
            if (flag == 'x') {
                verbose = on;
            } else if (flag == 'u') {
                unicode = on;
            } else {
                kept.appendCodePoint(flag);
            }
        }
        return kept.toString().replaceFirst("-$", "");
    }

    private void escape() {
        int letter = next();
        BitSet members = namedClass(letter);
        if (members != null) {
            out.append(CodePoints.toClass(members, Character.isUpperCase(letter)));
        } else if ("AzbB".indexOf(letter) >= 0) {
            out.append('\\').appendCodePoint(letter);
        } else {
            out.append(CodePoints.escape(escapedLiteral(letter)));
        }
    }

    /** Reads from after the {@code [} or {@code [^}. */
    private BitSet bracket() {
        enter();
        BitSet members = union(true);
        while (!skip("]")) {
            if (skip("&&")) {
                members.and(union(false));
            } else if (skip("--")) {
                members.andNot(union(false));
            } else {
                require(skip("~~"), "unclosed character class");
                members.xor(union(false));
            }
        }
        depth--;
        return members;
    }

    private BitSet union(boolean first) {
        var members = new BitSet();
        for (boolean literal = first; hasMore() && (literal || !atEndOfUnion()); literal = false) {
            if (skip("[:")) {
                members.or(skip("^") ? CodePoints.negate(posixClass()) : posixClass());
            } else if (skip("[")) {
                members.or(skip("^") ? CodePoints.negate(bracket()) : bracket());
            } else {
                addItem(members);
            }
        }
        return members;
    }

    private boolean atEndOfUnion() {
        return pattern.startsWith("]", at)
                || pattern.startsWith("&&", at)
                || pattern.startsWith("--", at)
                || pattern.startsWith("~~", at);
    }

    private void addItem(BitSet members) {
        boolean escaped = skip("\\");
        int letter = next();
        BitSet named = escaped ? namedClass(letter) : null;
        if (named != null) {
            members.or(Character.isUpperCase(letter) ? CodePoints.negate(named) : named);
            return;
        }
        int low = escaped ? escapedLiteral(letter) : letter;
        int high = low;
        if (!pattern.startsWith("-]", at) && !atEndOfUnion() && skip("-")) {
            high = skip("\\") ? escapedLiteral(next()) : next();
        }
        require(low <= high, "a range in a character class runs backwards");
        members.set(low, high + 1);
    }

    private BitSet posixClass() {
        String name = until(":]");
        require(!name.isEmpty(), "unknown character class");
        String javaName = name.substring(0, 1).toUpperCase(Locale.ROOT) + name.substring(1);
        return javaClass(POSIX_EXCEPTIONS.getOrDefault(name, "\\p{" + javaName + "}"), name);
    }

    /** The class that a backslash and {@code letter} begin, before the negation that a capital asks for. */
    private @Nullable BitSet namedClass(int letter) {
        if ("dDsSwW".indexOf(letter) >= 0) {
            return CodePoints.of((unicode ? "(?U)\\" : "\\") + Character.toString(Character.toLowerCase(letter)));
        }
        if (letter != 'p' && letter != 'P') {
            return null;
        }
        String name = skip("{") ? until("}").replace(':', '=') : Character.toString(next());
        return javaClass("(?U)\\p{" + (name.contains("=") ? "" : "Is") + name + "}", name);
    }

    private static BitSet javaClass(String javaClass, String name) {
        String unknown = "unknown character class `" + name + "`";
        require(name.chars().allMatch(c -> Character.isLetterOrDigit(c) || c == '_' || c == '='), unknown);
        try {
            return CodePoints.of(javaClass);
        } catch (java.util.regex.PatternSyntaxException _) {
            throw new PatternSyntaxException(unknown);
        }
    }

    private int escapedLiteral(int letter) {
        if (CONTROL_ESCAPES.indexOf(letter) >= 0) {
            return CONTROLS.charAt(CONTROL_ESCAPES.indexOf(letter));
        }
        if (letter == 'x' || letter == 'u' || letter == 'U') {
            return hexadecimal(letter == 'x' ? 2 : letter == 'u' ? 4 : 8);
        }
        require(!Character.isDigit(letter), "back-references are not supported");
        require(
                letter < 0x80 && !Character.isLetter(letter) && letter != '<' && letter != '>',
                "unsupported escape \\" + Character.toString(letter));
        return letter;
    }

    private int hexadecimal(int width) {
        String digits;
        if (skip("{")) {
            digits = until("}");
        } else {
            require(at + width <= pattern.length(), "incomplete escape");
            digits = pattern.substring(at, at + width);
            at += width;
        }
        require(
                digits.matches("\\p{XDigit}{1,8}") && Long.parseLong(digits, 16) <= Character.MAX_CODE_POINT,
                "`" + digits + "` is not a code point");
        return Integer.parseInt(digits, 16);
    }

    /** Under the flag {@code x}, this first passes over spaces and comments. */
    private boolean hasMore() {
        boolean comment = false;
        for (; verbose && at < pattern.length(); at++) {
            char c = pattern.charAt(at);
            comment = c == '#' || (comment && c != '\n');
            if (!comment && !Character.isWhitespace(c)) {
                break;
            }
        }
        return at < pattern.length();
    }

    private int next() {
        require(at < pattern.length(), "it ends too early");
        int codePoint = pattern.codePointAt(at);
        at += Character.charCount(codePoint);
        return codePoint;
    }

    private boolean skip(String text) {
        boolean found = pattern.startsWith(text, at);
        at += found ? text.length() : 0;
        return found;
    }

    private String until(String closing) {
        int end = pattern.indexOf(closing, at);
        require(end >= 0, "missing `" + closing + "`");
        String text = pattern.substring(at, end);
        at = end + closing.length();
        return text;
    }

    private void enter() {
        require(++depth <= MAX_DEPTH, "it nests more than " + MAX_DEPTH + " deep");
    }

    private static void require(boolean condition, String problem) {
        if (!condition) {
            throw new PatternSyntaxException(problem);
        }
    }
}
