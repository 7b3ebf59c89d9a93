package omnigraph.async.wire;

import java.util.Map;
import java.util.stream.Stream;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.load.TypeName;
import org.jspecify.annotations.Nullable;

/** Asks for the rows of a query or a table. It says only what to read, so any server can judge and answer it. */
public sealed interface Ticket {
    String graph();

    record Query(String graph, ReadRequest request) implements Ticket {}

    record Stored(String graph, String name, Map<String, @Nullable Object> params, Target target) implements Ticket {}

    record Table(String graph, ScanRequest request) implements Ticket {}

    static Ticket parse(byte[] json) {
        Map<String, @Nullable Object> given = Json.parseObject(json, "the command");
        if (given.containsKey("query")) {
            Fields command = fields(given, "query", "name", "params", "settings");
            return new Query(command.requiredText("graph"), new ReadRequest(Statement.of(command), target(command)));
        }
        if (given.containsKey("stored_query")) {
            Fields command = fields(given, "stored_query", "params");
            return new Stored(
                    command.requiredText("graph"),
                    command.requiredText("stored_query"),
                    command.object("params"),
                    target(command));
        }
        if (!given.containsKey("type")) {
            throw GraphException.invalidInput("the command needs one of the keys query, stored_query and type");
        }
        Fields command = fields(given, "type", "columns");
        return new Table(
                command.requiredText("graph"),
                new ScanRequest(
                        TypeName.parse(command.requiredText("type")), command.texts("columns"), target(command)));
    }

    private static Fields fields(Map<String, @Nullable Object> given, String... own) {
        return Fields.of(
                given,
                "the command",
                Stream.concat(Stream.of(own), Stream.of("graph", "branch", "snapshot"))
                        .toList());
    }

    private static Target target(Fields command) {
        return Target.of(command.text("branch"), command.text("snapshot"));
    }
}
