package omnigraph.cli.output;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import omnigraph.async.wire.ConflictsJson;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.error.MergeConflicts;
import omnigraph.compiler.error.MergeConflicts.Conflict;
import omnigraph.compiler.error.MergeConflicts.Image;
import omnigraph.compiler.error.MergeConflicts.Sides;
import org.jspecify.annotations.Nullable;

/** The conflicts of a merge, for people: under each, a table of the values on which the sides differ. */
final class ConflictLines {
    private static final int MAX_VALUE_CHARS = 40;

    /** What is kept of a long value before the place where the sides part. */
    private static final int CONTEXT_CHARS = 10;

    private ConflictLines() {}

    static String describe(MergeConflicts found) {
        var text = new StringBuilder();
        for (Conflict conflict : found.conflicts()) {
            text.append("\n\n").append(Printable.line(conflict.kind().word() + ": " + conflict.message()));
            List<List<Cell>> rows = conflict.values() == null ? List.of() : rows(conflict, conflict.values());
            if (rows.size() > 1) {
                text.append('\n').append(Table.of(rows).indent(2).stripTrailing());
            }
        }
        return text.toString();
    }

    private static List<List<Cell>> rows(Conflict conflict, Sides sides) {
        List<List<Cell>> rows = new ArrayList<>();
        rows.add(cells("property", List.of("base", "source", "target")));
        for (Property column : conflict.type().columns()) {
            List<String> values =
                    List.of(text(sides.base(), column), text(sides.source(), column), text(sides.target(), column));
            if (column.id() != Property.ID.id() && values.stream().distinct().count() > 1) {
                rows.add(cells(column.name(), shortened(values)));
            }
        }
        return rows;
    }

    private static String text(@Nullable Image image, Property column) {
        return image == null ? "(absent)" : ConflictsJson.text(image, column);
    }

    /** Long values are cut to the part where they begin to differ. */
    private static List<String> shortened(List<String> values) {
        List<int[]> longOnes = values.stream()
                .distinct()
                .map(value -> value.codePoints().toArray())
                .filter(value -> value.length > MAX_VALUE_CHARS)
                .toList();
        int shared = longOnes.stream()
                .skip(1)
                .mapToInt(value -> Arrays.mismatch(value, longOnes.getFirst()))
                .min()
                .orElse(0);
        return values.stream()
                .map(value -> excerpt(value, Math.max(0, shared - CONTEXT_CHARS)))
                .toList();
    }

    private static String excerpt(String value, int from) {
        int[] chars = value.codePoints().toArray();
        if (chars.length <= MAX_VALUE_CHARS) {
            return value;
        }
        int to = Math.min(chars.length, from + MAX_VALUE_CHARS);
        return (from > 0 ? "..." : "") + new String(chars, from, to - from) + (to < chars.length ? "..." : "");
    }

    private static List<Cell> cells(String first, List<String> others) {
        return Stream.concat(Stream.of(first), others.stream())
                .map(text -> new Cell(text, Cell.Kind.TEXT))
                .toList();
    }
}
