package omnigraph.compiler.error;

import org.jspecify.annotations.Nullable;

/** What is wrong with a schema or query, and where. Only the code is stable between releases. */
public record Diagnostic(
        String code,
        String message,
        Position position,
        @Nullable String fix) implements ErrorDetail {

    private static final int EXCERPT_COLUMNS = 120;

    /** Lines and columns count from 1, columns in code points; the offset counts UTF-8 bytes from 0. */
    public record Position(int line, int column, int byteOffset) {}

    /** The code, position, message and fix on one line. */
    public String summary() {
        return headline() + (fix == null ? "" : " (" + fix + ")");
    }

    public GraphException toException() {
        return new GraphException(ErrorCode.INVALID_SOURCE, summary(), this);
    }

    /** The message, the line of {@code source} with a caret under the position, and the fix. */
    public String render(String source) {
        String text = source.replace("\uFEFF", "")
                .lines()
                .skip(position.line() - 1)
                .findFirst()
                .orElse("");
        int[] line =
                text.codePoints().map(c -> Character.isISOControl(c) ? ' ' : c).toArray();
        int caret = Math.min(position.column() - 1, line.length);
        int from = line.length <= EXCERPT_COLUMNS ? 0 : Math.max(0, caret - EXCERPT_COLUMNS / 2);
        String excerpt = new String(line, from, Math.min(EXCERPT_COLUMNS, line.length - from));
        String margin = "\n" + " ".repeat(String.valueOf(position.line()).length() + 2);
        return headline()
                + "\n " + position.line() + " | " + excerpt
                + margin + "| " + " ".repeat(caret - from) + "^"
                + (fix == null ? "" : margin + "= " + fix);
    }

    private String headline() {
        return "%s at line %s, column %s: %s".formatted(code, position.line(), position.column(), message);
    }
}
