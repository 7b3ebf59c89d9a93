package omnigraph.async.wire;

import com.google.common.base.Splitter;
import java.util.List;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Values;
import omnigraph.graph.load.LoadFormat;
import omnigraph.graph.load.TypeName;
import org.jspecify.annotations.Nullable;

/**
 * How a caller describes a CSV file, in the same words at every door.
 *
 * @param type a name, after {@code node:} or {@code edge:} if both kinds have it
 * @param columns names with commas between them
 * @param header if null, the file has one unless its columns are listed
 */
public record CsvOptions(
        String type,
        @Nullable String delimiter,
        @Nullable String columns,
        @Nullable Boolean header) {

    public LoadFormat.Csv format() {
        List<String> names =
                columns == null ? List.of() : Splitter.on(',').trimResults().splitToList(columns);
        boolean hasHeader = header == null ? names.isEmpty() : header;
        if (!hasHeader && names.isEmpty()) {
            throw GraphException.invalidInput("a file without a header needs its columns listed");
        }

        TypeName named = TypeName.parse(type);
        return new LoadFormat.Csv(
                named.name(), named.kind(), delimiter == null ? null : character(delimiter), hasHeader, names);
    }

    /** A tab is hard to type in a shell or a URL. */
    private static char character(String delimiter) {
        if (delimiter.equals("tab") || delimiter.equals("\\t")) {
            return '\t';
        }
        if (delimiter.length() != 1) {
            throw GraphException.invalidInput(
                    "a delimiter is one character or the word tab, not " + Values.describe(delimiter));
        }
        return delimiter.charAt(0);
    }
}
