package omnigraph.async.wire;

import java.util.List;

/** Asks for the rows of a read query. */
public record ReadRequest(Statement statement, Target target, ResultFormat format) {
    private static final List<String> KEYS = List.of("query", "name", "params", "branch", "snapshot", "settings");

    public ReadRequest(Statement statement, Target target) {
        this(statement, target, ResultFormat.JSON);
    }

    public static ReadRequest parse(byte[] json) {
        Fields body = Fields.parse(json, KEYS);
        return new ReadRequest(Statement.of(body), Target.of(body.text("branch"), body.text("snapshot")));
    }

    public ReadRequest as(ResultFormat wanted) {
        return new ReadRequest(statement, target, wanted);
    }
}
