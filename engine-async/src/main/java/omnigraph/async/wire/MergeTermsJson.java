package omnigraph.async.wire;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.ir.MergeTerms;
import omnigraph.graph.merge.MergeOptions;
import omnigraph.graph.merge.MergeOptions.Effect;
import omnigraph.graph.merge.MergeOptions.Granularity;
import omnigraph.graph.merge.MergeOptions.Side;

/** Reads and checks the options that a merge and a revert share. */
final class MergeTermsJson {
    private MergeTermsJson() {}

    static MergeTerms read(Fields body) {
        return new MergeTerms(
                body.text("granularity"),
                body.text("prefer"),
                body.flag("dry_run"),
                body.flag("as_commit"),
                body.flag("delete_branch"));
    }

    static MergeOptions check(MergeTerms terms) {
        return new MergeOptions(
                terms.granularity() == null
                        ? Granularity.ENTITY
                        : choose("granularity", terms.granularity(), Granularity.values()),
                terms.prefer() == null ? null : choose("prefer", terms.prefer(), Side.values()),
                effect(terms));
    }

    private static Effect effect(MergeTerms terms) {
        if (Stream.of(terms.dryRun(), terms.asCommit(), terms.deleteBranch())
                        .filter(given -> given)
                        .count()
                > 1) {
            throw GraphException.invalidInput("give at most one of dry_run, as_commit and delete_branch");
        }
        if (terms.dryRun()) {
            return Effect.DRY_RUN;
        }
        return terms.asCommit() ? Effect.AS_COMMIT : terms.deleteBranch() ? Effect.DELETE_SOURCE : Effect.PUBLISH;
    }

    private static <E extends Enum<E>> E choose(String option, String word, E[] choices) {
        List<String> words = Arrays.stream(choices)
                .map(choice -> choice.name().toLowerCase(Locale.ROOT))
                .toList();
        if (!words.contains(word)) {
            throw GraphException.invalidInput(
                    "'%s' is %s, not '%s'".formatted(option, String.join(" or ", words), word));
        }
        return choices[words.indexOf(word)];
    }
}
