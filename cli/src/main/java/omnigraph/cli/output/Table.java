package omnigraph.cli.output;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Aligned columns, with numbers to the right. A value wider than its column is shown whole, and pushes the rest. */
final class Table {
    /** These rows set the widths, and later ones stream. */
    private static final int MEASURED_ROWS = 1_000;

    private static final int MAX_COLUMN_WIDTH = 80;

    private final int[] widths;
    private final boolean[] numeric;

    private Table(int columns) {
        widths = new int[columns];
        numeric = new boolean[columns];
    }

    static void write(ReadBody body, Writer out) throws IOException {
        List<Cell> header = body.columns().stream()
                .map(name -> new Cell(name, Cell.Kind.TEXT))
                .toList();
        var measured = new ArrayList<List<Cell>>();
        boolean more = body.nextRow();
        for (; more && measured.size() < MEASURED_ROWS; more = body.nextRow()) {
            measured.add(body.cells());
        }
        var table = new Table(header.size());
        table.measure(header);
        measured.forEach(table::measure);

        out.write(table.line(header) + table.rule());
        for (List<Cell> row : measured) {
            out.write(table.line(row));
        }
        long rows = measured.size();
        for (; more; more = body.nextRow(), rows++) {
            out.write(table.line(body.cells()));
        }
        out.write("(" + Console.count(rows, "row") + (body.isApproximate() ? ", by approximate search" : "") + ")\n");
    }

    /** A few rows, of which the first is the header. */
    static String of(List<List<Cell>> rows) {
        var table = new Table(rows.getFirst().size());
        rows.forEach(table::measure);
        return table.line(rows.getFirst())
                + table.rule()
                + rows.stream().skip(1).map(table::line).collect(Collectors.joining());
    }

    private void measure(List<Cell> row) {
        for (int i = 0; i < widths.length; i++) {
            int width = Printable.width(Printable.line(row.get(i).text()));
            widths[i] = Math.clamp(width, widths[i], MAX_COLUMN_WIDTH);
            numeric[i] |= row.get(i).kind() == Cell.Kind.NUMBER;
        }
    }

    private String line(List<Cell> row) {
        var line = new StringJoiner("  ");
        for (int i = 0; i < widths.length; i++) {
            String text = Printable.line(row.get(i).text());
            String padding = " ".repeat(Math.max(0, widths[i] - Printable.width(text)));
            line.add(numeric[i] ? padding + text : text + padding);
        }
        return line.toString().stripTrailing() + "\n";
    }

    private String rule() {
        return String.join("  ", Arrays.stream(widths).mapToObj("-"::repeat).toList()) + "\n";
    }
}
