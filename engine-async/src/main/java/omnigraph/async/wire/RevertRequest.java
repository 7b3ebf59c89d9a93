package omnigraph.async.wire;

import java.util.List;
import omnigraph.compiler.ir.MergeTerms;
import omnigraph.graph.merge.MergeOptions;
import org.jspecify.annotations.Nullable;

/** Asks to undo a commit on a branch. */
public record RevertRequest(String commit, String branch, MergeOptions options) {
    private static final List<String> KEYS = List.of("branch", "granularity", "prefer", "dry_run", "as_commit");

    public static RevertRequest of(String commit, @Nullable String branch, MergeTerms terms) {
        return new RevertRequest(commit, Branches.orMain(branch), MergeTermsJson.check(terms));
    }

    /** The body may be empty. */
    public static RevertRequest parse(String commit, byte[] json) {
        Fields body = Fields.parseOptional(json, KEYS);
        return of(commit, body.text("branch"), MergeTermsJson.read(body));
    }
}
