package omnigraph.graph.load;

import java.util.List;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.JsonStrings;
import org.jspecify.annotations.Nullable;

/** How the bytes of a load spell its records. */
public sealed interface LoadFormat {
    LoadFormat JSONL = new Jsonl();

    /** Equal for equal formats, in every process and release, since idempotency receipts depend on it. */
    String identity();

    /** Fails if it names a type or a column that the schema does not have. */
    void checkAgainst(Catalog catalog);

    /** What an error counts to say where it is. */
    String unit();

    enum Kind {
        NODE,
        EDGE
    }

    /** JSON objects, each of which names its type. */
    record Jsonl() implements LoadFormat {
        @Override
        public String unit() {
            return "line";
        }

        @Override
        public String identity() {
            return "jsonl";
        }

        @Override
        public void checkAgainst(Catalog catalog) {}
    }

    /**
     * Rows of one type.
     *
     * @param kind needed only if a node type and an edge type share the name
     * @param delimiter if null, the one that the header uses, or without a header a comma
     * @param header whether the first row names the columns
     * @param columns if not empty, names the columns instead: properties, {@code id}, {@code from}, {@code to}, and
     *     {@code _} for one to leave out
     */
    record Csv(String type, @Nullable Kind kind, @Nullable Character delimiter, boolean header, List<String> columns)
            implements LoadFormat {
        public Csv {
            columns = List.copyOf(columns);
            if (delimiter != null && ("\"\r\n".indexOf(delimiter) >= 0 || Character.isSurrogate(delimiter))) {
                throw GraphException.invalidInput("a delimiter cannot be a quote, a line break or half a character");
            }
        }

        /** A file with a header. */
        public Csv(String type) {
            this(type, null, null, true, List.of());
        }

        public Csv withKind(Kind newKind) {
            return new Csv(type, newKind, delimiter, header, columns);
        }

        public Csv withDelimiter(char newDelimiter) {
            return new Csv(type, kind, newDelimiter, header, columns);
        }

        public Csv withHeader(boolean hasHeader) {
            return new Csv(type, kind, delimiter, hasHeader, columns);
        }

        public Csv withColumns(List<String> names) {
            return new Csv(type, kind, delimiter, header, names);
        }

        @Override
        public void checkAgainst(Catalog catalog) {
            CsvFileReader.check(this, catalog);
        }

        @Override
        public String unit() {
            return "line";
        }

        @Override
        public String identity() {
            return "csv type=%s kind=%s delimiter=%s header=%s columns=%s"
                    .formatted(
                            JsonStrings.quote(type),
                            kind,
                            delimiter == null ? null : JsonStrings.quote(delimiter.toString()),
                            header,
                            String.join(
                                    ",",
                                    columns.stream().map(JsonStrings::quote).toList()));
        }
    }

    /**
     * An Arrow IPC stream with the rows of one type, whose columns are matched by name.
     *
     * @param rows if not null, the load fails unless it has exactly so many
     */
    record Arrow(TypeName type, @Nullable Long rows) implements LoadFormat {
        @Override
        public void checkAgainst(Catalog catalog) {
            type.in(catalog);
        }

        @Override
        public String unit() {
            return "row";
        }

        @Override
        public String identity() {
            return "arrow type=%s kind=%s rows=%s".formatted(JsonStrings.quote(type.name()), type.kind(), rows);
        }
    }
}
