package omnigraph.compiler.type;

import java.util.HexFormat;

/** Quotes text as JSON does. Composite ids are made of these, so the choice of escapes is part of the stored format. */
public final class JsonStrings {
    private static final String SHORT_ESCAPED = "\"\\\b\f\n\r\t";
    private static final String SHORT_ESCAPES = "\"\\bfnrt";

    private JsonStrings() {}

    public static String quote(String text) {
        return appendQuoted(new StringBuilder(), text).toString();
    }

    public static StringBuilder appendQuoted(StringBuilder out, String text) {
        out.append('"');
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c >= ' ' && c != '"' && c != '\\') {
                out.append(c);
            } else if (SHORT_ESCAPED.indexOf(c) >= 0) {
                out.append('\\').append(SHORT_ESCAPES.charAt(SHORT_ESCAPED.indexOf(c)));
            } else {
                out.append("\\u").append(HexFormat.of().toHexDigits(c));
            }
        }
        return out.append('"');
    }
}
