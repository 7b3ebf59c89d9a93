package omnigraph.async.wire;

import java.util.List;
import omnigraph.compiler.ir.MergeTerms;
import omnigraph.graph.merge.MergeOptions;
import org.jspecify.annotations.Nullable;

/** Asks to merge one branch into another. */
public record MergeRequest(String source, String target, MergeOptions options) {
    private static final List<String> KEYS =
            List.of("source", "target", "granularity", "prefer", "dry_run", "as_commit", "delete_branch", "settings");

    public static MergeRequest of(String source, @Nullable String target, MergeTerms terms) {
        return new MergeRequest(Branches.orMain(source), Branches.orMain(target), MergeTermsJson.check(terms));
    }

    public static MergeRequest parse(byte[] json) {
        return of(Fields.parse(json, KEYS));
    }

    public static MergeRequest of(Fields body) {
        // OmniGraph's clients send them. None bears on a merge.
        Settings.of(body.object("settings"));
        return of(body.requiredText("source"), body.text("target"), MergeTermsJson.read(body));
    }
}
