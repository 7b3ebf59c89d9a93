package omnigraph.cli.command;

import java.util.regex.Pattern;
import omnigraph.async.wire.CsvOptions;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.load.LoadFormat;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Whether a load reads JSON lines or CSV, and which CSV. */
final class LoadFormatOptions {
    private static final Pattern CSV_NAME = Pattern.compile("(?i)\\.[ct]sv$");
    private static final Pattern JSON_NAME = Pattern.compile("(?i)\\.(json|jsonl|ndjson)$");

    @Option(
            names = "--type",
            paramLabel = "TYPE",
            description = "Read CSV, each row an entity of this type. Write node:TYPE or edge:TYPE if both exist.")
    @Nullable
    String type;

    @Option(
            names = "--delimiter",
            paramLabel = "CHAR",
            description = "One character, or `tab`. Default: the one in the header, or else a comma.")
    @Nullable
    String delimiter;

    @Option(names = "--columns", paramLabel = "A,B", description = "Name the columns of a file that has no header.")
    @Nullable
    String columns;

    @Option(names = "--header", description = "With --columns: the file has a header after all, which is skipped.")
    boolean header;

    LoadFormat of(String file) {
        if (type != null) {
            if (JSON_NAME.matcher(file).find()) {
                throw GraphException.invalidInput(
                        "--type is for CSV, and the records of " + file + " name their own types; leave it out");
            }
            return new CsvOptions(type, delimiter, columns, header ? true : null).format();
        }
        if (CSV_NAME.matcher(file).find() || delimiter != null || columns != null || header) {
            throw GraphException.invalidInput(
                    "CSV does not say what its rows are; name their node or edge type with --type");
        }
        return LoadFormat.JSONL;
    }
}
