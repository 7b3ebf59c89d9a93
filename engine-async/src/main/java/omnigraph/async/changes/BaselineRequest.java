package omnigraph.async.changes;

import java.util.List;
import omnigraph.async.wire.Branches;
import omnigraph.async.wire.Fields;
import omnigraph.graph.changes.ChangeFilter;

/** Asks for a branch's entities, and for the cursor of a feed with the same filter. */
public record BaselineRequest(String branch, ChangeFilter filter) {
    private static final List<String> KEYS = List.of("branch", "kind", "type", "op");

    /** Every key is optional, and so is the body. */
    public static BaselineRequest parse(byte[] json) {
        Fields body = Fields.parseOptional(json, KEYS);
        return new BaselineRequest(
                Branches.orMain(body.text("branch")),
                ChangeFilter.of(body.texts("kind"), body.texts("type"), body.texts("op")));
    }
}
