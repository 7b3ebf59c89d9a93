package omnigraph.async.wire;

import java.util.List;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.load.LoadFormat;
import omnigraph.graph.load.TypeName;
import org.jspecify.annotations.Nullable;

/** Asks to load the Arrow data that follows into a graph. */
public record ArrowLoad(String graph, LoadRequest request) {
    private static final List<String> KEYS = List.of("graph", "type", "mode", "branch", "from", "rows");

    public static ArrowLoad parse(byte[] json) {
        Fields command = Fields.of(Json.parseObject(json, "the command"), "the command", KEYS);
        Object rows = command.values().get("rows");
        if (rows == null) {
            // pyarrow ends a call normally even after an exception, so the end alone does not show that all has come.
            throw GraphException.invalidInput(
                    "a load needs 'rows': how many will be sent, or \"unknown\" to commit whatever has come when the call ends");
        }
        return new ArrowLoad(
                command.requiredText("graph"),
                LoadRequest.of(
                        command.text("branch"),
                        command.text("from"),
                        command.text("mode"),
                        format(command.requiredText("type"), rows.equals("unknown") ? null : rows.toString())));
    }

    public static LoadFormat format(String type, @Nullable String rows) {
        if (rows != null && !rows.matches("[0-9]{1,18}")) {
            throw GraphException.invalidInput("'rows' must be a whole number, and not negative");
        }
        return new LoadFormat.Arrow(TypeName.parse(type), rows == null ? null : Long.valueOf(rows));
    }
}
