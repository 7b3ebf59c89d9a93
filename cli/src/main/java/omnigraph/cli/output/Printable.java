package omnigraph.cli.output;

import java.lang.Character.UnicodeScript;
import java.util.Set;

/** Text as it may be shown on a terminal. */
public final class Printable {
    private static final int ZERO_WIDTH_NON_JOINER = 0x200C, ZERO_WIDTH_JOINER = 0x200D;
    private static final Set<UnicodeScript> WIDE_SCRIPTS =
            Set.of(UnicodeScript.HAN, UnicodeScript.HANGUL, UnicodeScript.HIRAGANA, UnicodeScript.KATAKANA);

    private Printable() {}

    /** Spells out whatever could move the cursor, change colours or reorder the line. */
    public static String line(String text) {
        var line = new StringBuilder(text.length());
        text.codePoints().forEach(c -> line.append(isControl(c) ? escape(c) : Character.toString(c)));
        return line.toString();
    }

    /** The columns that a {@link #line} takes in most terminals. */
    static int width(String line) {
        return line.codePoints().map(Printable::width).sum();
    }

    private static int width(int c) {
        int type = Character.getType(c);
        if (type == Character.NON_SPACING_MARK || type == Character.FORMAT) {
            return 0;
        }
        return Character.isEmojiPresentation(c) || WIDE_SCRIPTS.contains(UnicodeScript.of(c)) ? 2 : 1;
    }

    private static String escape(int c) {
        int named = "\n\r\t".indexOf(c);
        return named >= 0 ? "\\" + "nrt".charAt(named) : "\\u%04x".formatted(c);
    }

    private static boolean isControl(int c) {
        int type = Character.getType(c);
        // The two joiners are part of ordinary spelling in several scripts.
        return type == Character.CONTROL
                || type == Character.LINE_SEPARATOR
                || type == Character.PARAGRAPH_SEPARATOR
                || (type == Character.FORMAT && c != ZERO_WIDTH_JOINER && c != ZERO_WIDTH_NON_JOINER);
    }
}
