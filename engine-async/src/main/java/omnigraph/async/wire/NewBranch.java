package omnigraph.async.wire;

import java.util.List;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/** Asks to start a branch: at the head of the branch {@code from}, or at the commit with that id. */
public record NewBranch(String name, String from, boolean fromCommit) {
    private static final List<String> KEYS = List.of("name", "from", "from_commit");

    public static NewBranch of(String name, @Nullable String from, @Nullable String fromCommit) {
        if (from != null && fromCommit != null) {
            throw GraphException.invalidInput("a branch starts from a branch or from a commit, not both");
        }
        return new NewBranch(
                Branches.orMain(name), fromCommit == null ? Branches.orMain(from) : fromCommit, fromCommit != null);
    }

    public static NewBranch parse(byte[] json) {
        Fields body = Fields.parse(json, KEYS);
        return of(body.requiredText("name"), body.text("from"), body.text("from_commit"));
    }
}
