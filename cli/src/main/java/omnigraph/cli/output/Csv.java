package omnigraph.cli.output;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.Writer;
import java.util.regex.Pattern;

/** CSV that is safe to open in a spreadsheet. Null is an empty field, and empty text a quoted one. */
final class Csv {
    private static final Pattern FORMULA = Pattern.compile("[\t\r\n]|\\s*+[=+\\-@＝＋－＠]");
    /** Some spreadsheets split at semicolons and tabs as well. */
    private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",;\t\r\n]|^$");

    private Csv() {}

    static void write(ReadBody body, Writer out) throws IOException {
        out.write(body.columns().stream().map(Csv::field).collect(joining(",", "", "\n")));
        while (body.nextRow()) {
            out.write(body.cells().stream()
                    .map(cell -> cell.kind() == Cell.Kind.TEXT ? field(cell.text()) : cell.text())
                    .collect(joining(",", "", "\n")));
        }
    }

    private static String field(String text) {
        String inert = FORMULA.matcher(text).lookingAt() ? "'" + text : text;
        return NEEDS_QUOTES.matcher(inert).find() ? '"' + inert.replace("\"", "\"\"") + '"' : inert;
    }
}
