package omnigraph.graph.load;

import static omnigraph.graph.load.ColumnNames.NOWHERE;
import static omnigraph.graph.load.ColumnNames.SOURCE;
import static omnigraph.graph.load.ColumnNames.TARGET;
import static omnigraph.graph.load.ColumnNames.find;
import static omnigraph.graph.load.ColumnNames.require;

import com.google.common.base.CharMatcher;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.EntityType.EdgeType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.ir.Statement.LoadCsv;
import omnigraph.compiler.type.Values;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.index.Key;
import omnigraph.graph.state.Head;
import omnigraph.graph.table.Table;

/** Which column of its type each field of a CSV row goes to. */
final class CsvLayout {
    private static final int SKIPPED = -2;

    private static final String HEADER_FIRST = "; the first row must be the header, with no title above it";
    private static final String HOW_TO_SKIP = "; to leave a column out, list the columns with _ in its place";

    private final EntityType type;
    private final List<String> header;
    private final int[] positions;

    /** Whether the file has a space after each delimiter, as its header shows. */
    private final boolean padded;

    private CsvLayout(EntityType type, List<String> header, int[] positions) {
        this.type = type;
        this.header = List.copyOf(header);
        this.positions = positions;
        this.padded = header.size() > 1
                && !header.getFirst().startsWith(" ")
                && header.stream().skip(1).allMatch(name -> name.startsWith(" "));
        for (int position : positions) {
            Property column = position < 0 ? null : type.columns().get(position);
            if (column != null && !column.type().isComparable()) {
                throw GraphException.invalidInput("CSV cannot hold %s.%s, which is %s; load it as JSONL"
                        .formatted(type.name(), column.name(), column.type()));
            }
        }
        ColumnNames.checkLoadable(type, positions);
    }

    /** {@code header} is empty if the file has none. Its names are not used. */
    static CsvLayout listed(EntityType type, List<String> columns, List<String> header) {
        if (columns.isEmpty()) {
            throw GraphException.invalidInput("a file without a header needs its columns listed");
        }
        if (!header.isEmpty() && header.size() != columns.size()) {
            throw GraphException.invalidInput(
                    "%d columns are listed, but the header has %d; check the delimiter, and remove any title above it"
                            .formatted(columns.size(), header.size()));
        }
        return new CsvLayout(
                type,
                header,
                columns.stream()
                        .mapToInt(name -> name.equals(LoadCsv.SKIP) ? SKIPPED : require(type, name, ""))
                        .toArray());
    }

    /** Unless the header has {@code from} and {@code to}, an edge's first two columns are its ends. */
    static CsvLayout headed(EntityType type, List<String> header, Head head) {
        int[] positions = header.stream().mapToInt(name -> find(type, name)).toArray();
        boolean looksLikeHeader = Arrays.stream(positions).anyMatch(position -> position != NOWHERE);
        if (type instanceof EdgeType edge && !(contains(positions, SOURCE) && contains(positions, TARGET))) {
            if (header.size() < 2 || header.get(0).isBlank() || header.get(1).isBlank()) {
                throw GraphException.invalidInput("the first two columns must be an edge's ends" + HEADER_FIRST);
            }
            if (exists(head, edge.source(), header.get(0)) && exists(head, edge.target(), header.get(1))) {
                throw GraphException.invalidInput("this row names two nodes, so the file seems to have no header; "
                        + "add one that starts with from and to, or list the columns");
            }
            if (positions[0] == TARGET || positions[1] == SOURCE) {
                throw GraphException.invalidInput("only one end of the edge is named; call the columns from and to");
            }
            positions[0] = SOURCE;
            positions[1] = TARGET;
        }
        for (int field = 0; field < positions.length; field++) {
            if (positions[field] == NOWHERE && !header.get(field).isBlank()) {
                positions[field] = require(type, header.get(field), advice(header.get(field), looksLikeHeader));
            }
        }
        return new CsvLayout(type, header, positions);
    }

    int width() {
        return positions.length;
    }

    /** Among text columns, a header that was not announced would load as a record. */
    void checkIsNoHeader(List<String> firstRow) {
        int[] loaded = IntStream.range(0, width())
                .filter(field -> positions[field] != SKIPPED)
                .toArray();
        if (firstRow.size() == width()
                && loaded.length > 0
                && Arrays.stream(loaded).allMatch(field -> find(type, firstRow.get(field)) == positions[field])) {
            throw GraphException.invalidInput(
                    "this row names the listed columns, so the file seems to have a header; add the option header to skip it");
        }
    }

    void add(CsvRows row, RowBuilder builder) {
        List<String> fields = row.all();
        checkShape(row, fields);
        builder.start();
        String from = null;
        String to = null;
        for (int field = 0; field < positions.length; field++) {
            String text = fields.get(field);
            text = padded && field > 0 && text.startsWith(" ") ? text.substring(1) : text;
            int position = positions[field];
            if (position == NOWHERE) {
                if (!text.isBlank()) {
                    throw GraphException.invalidInput("column %d holds %s, but has no name in the header"
                            .formatted(field + 1, Values.describe(text)));
                }
            } else if (position == SOURCE && type instanceof EdgeType) {
                from = text.isEmpty() ? null : text;
            } else if (position == TARGET && type instanceof EdgeType) {
                to = text.isEmpty() ? null : text;
            } else if (position != SKIPPED) {
                try {
                    builder.set(
                            position,
                            CsvValues.read(text, builder.column(position).type()));
                } catch (GraphException failure) {
                    throw builder.blame(position, failure);
                }
            }
        }
        builder.finish(null, from, to, row.line());
    }

    private void checkShape(CsvRows row, List<String> fields) {
        if (row.width() != positions.length) {
            String advice = row.width() > positions.length
                    ? "a value that holds %s must be in quotes"
                    : "even an empty field needs its delimiter, which is %s here";
            throw GraphException.invalidInput("expected %d fields, found %d; %s"
                    .formatted(positions.length, row.width(), advice.formatted(Values.describe("" + row.delimiter()))));
        }
        if (header.size() > 1 && fields.getLast().equals(header.getLast()) && fields.equals(header)) {
            throw GraphException.invalidInput("the header is repeated here; remove this row");
        }
    }

    private static String advice(String unknownName, boolean looksLikeHeader) {
        if (looksLikeHeader) {
            return HOW_TO_SKIP;
        }
        return CharMatcher.anyOf(CsvFileReader.USUAL_DELIMITERS).matchesAnyOf(unknownName)
                ? "; check the delimiter, and remove any title above the header"
                : HEADER_FIRST;
    }

    private static boolean contains(int[] positions, int wanted) {
        return Arrays.stream(positions).anyMatch(position -> position == wanted);
    }

    private static boolean exists(Head head, EntityType nodes, String id) {
        return head.table(nodes, Blocking.ALLOWED).probe().find(Key.of(id)) != Table.NO_ROW;
    }
}
