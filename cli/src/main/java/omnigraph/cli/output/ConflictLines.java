package omnigraph.cli.output;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The conflicts of a merge, for people: under each, a table of the values on which the sides differ. */
final class ConflictLines {
    private static final List<String> SIDES = List.of("base", "source", "target");
    private static final int MAX_VALUE_CHARS = 40;

    /** What is kept of a long value before the place where the sides part. */
    private static final int CONTEXT_CHARS = 10;

    private ConflictLines() {}

    /** Empty for any other error. */
    static String describe(Body error) {
        var text = new StringBuilder();
        for (Body conflict : error.objects("merge_conflicts")) {
            text.append("\n\n").append(Printable.line(conflict.text("kind") + ": " + conflict.text("message")));
            List<List<Cell>> rows =
                    rows(SIDES.stream().map(side -> values(conflict, side)).toList());
            if (rows.size() > 1) {
                text.append('\n').append(Table.of(rows).indent(2).stripTrailing());
            }
        }
        return text.toString();
    }

    private static List<List<Cell>> rows(List<Map<String, String>> sides) {
        List<List<Cell>> rows = new ArrayList<>();
        rows.add(cells("property", SIDES));
        for (String name : sides.stream()
                .flatMap(side -> side.keySet().stream())
                .distinct()
                .toList()) {
            List<String> values = sides.stream()
                    .map(side -> side.getOrDefault(name, "(absent)"))
                    .toList();
            if (values.stream().distinct().count() > 1) {
                rows.add(cells(name, shortened(values)));
            }
        }
        return rows;
    }

    /** As JSON text, by name. */
    private static Map<String, String> values(Body conflict, String side) {
        Map<String, String> values = new LinkedHashMap<>();
        for (String part : List.of("endpoints", "properties")) {
            if (conflict.has(side) && conflict.object(side).has(part)) {
                Body object = conflict.object(side).object(part);
                object.keys().forEach(name -> values.put(name, object.json(name)));
            }
        }
        return values;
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
