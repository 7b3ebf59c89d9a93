package omnigraph.compiler.syntax;

import omnigraph.compiler.error.Diagnostic;
import omnigraph.compiler.error.Diagnostic.Position;
import omnigraph.compiler.error.DiagnosticCode;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/** The text of one file, which places diagnostics. Not thread-safe. */
public final class Source {
    private static final int BYTE_ORDER_MARK = 0xFEFF;

    private final String text;

    /** Diagnostics mostly come in the order of the text, so each search goes on from the last. */
    private Cursor cursor = new Cursor();

    public Source(String text) {
        this.text = text;
    }

    public String text() {
        return text;
    }

    public GraphException error(DiagnosticCode code, int at, String message) {
        return error(code, at, message, null);
    }

    public GraphException error(DiagnosticCode code, int at, String message, @Nullable String fix) {
        return diagnostic(code, at, message, fix).toException();
    }

    public Diagnostic diagnostic(DiagnosticCode code, int at, String message, @Nullable String fix) {
        if (at < cursor.codePoints) {
            cursor = new Cursor();
        }
        return new Diagnostic(code.id(), message, cursor.advanceTo(at, text), fix);
    }

    private static final class Cursor {
        private int codePoints;
        private int chars;
        private int bytes;
        private int line = 1;
        private int column = 1;

        Position advanceTo(int at, String text) {
            for (; codePoints < at && chars < text.length(); codePoints++) {
                int c = text.codePointAt(chars);
                chars += Character.charCount(c);
                bytes += c < 0x80 ? 1 : c < 0x800 ? 2 : c < 0x10000 ? 3 : 4;
                if (c == '\n' || (c == '\r' && !text.startsWith("\n", chars))) {
                    line++;
                    column = 1;
                } else if (c != BYTE_ORDER_MARK) {
                    column++;
                }
            }
            return new Position(line, column, bytes);
        }
    }
}
