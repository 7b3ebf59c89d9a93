package omnigraph.async.maintain;

import java.util.List;
import omnigraph.async.wire.Fields;
import omnigraph.compiler.error.GraphException;

/** Asks for an optimize of {@code main}, under an id by which its caller can ask after it. */
public record OptimizeOrder(String id, List<String> datasets) {
    /** No gate is held, so a bound on that is met. */
    private static final List<String> KEYS = List.of("operation_id", "datasets", "max_gate_hold_ms");

    public OptimizeOrder {
        checkId(id);
    }

    public static OptimizeOrder parse(byte[] json) {
        Fields body = Fields.parse(json, KEYS);
        return new OptimizeOrder(body.requiredText("operation_id"), body.texts("datasets"));
    }

    static void checkId(String id) {
        if (!id.matches("[0-9A-Za-z]{26}")) {
            throw GraphException.invalidInput("an operation's id is a ULID");
        }
    }
}
