package omnigraph.async.wire;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Asks to run a mutation. */
public record ChangeRequest(Statement statement, String branch) {
    private static final List<String> KEYS = List.of("query", "name", "params", "branch", "settings");

    public static ChangeRequest of(Statement statement, @Nullable String branch) {
        return new ChangeRequest(statement, Branches.orMain(branch));
    }

    public static ChangeRequest parse(byte[] json) {
        Fields body = Fields.parse(json, KEYS);
        return of(Statement.of(body), body.text("branch"));
    }
}
