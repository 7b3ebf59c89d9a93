package omnigraph.compiler.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import omnigraph.compiler.error.DiagnosticCode;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Parsing is linear because the quick mode settles every decision within a few tokens, however long the text. */
class LookaheadTest {
    private static final int MAX_LOOKAHEAD = 12;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "$a knows $b ",
                "$a k ",
                "$a \"k\" ",
                "$a $e:<k | l>{1,2} $b ",
                "$a or ",
                "$a contains $b ",
                "$p ",
                "$p and $a.x = 1 or ",
                "$a.x contains [1, 2, 3, 4, 5, 6, 7, 8, 9] ",
                "search(f(f(f(f(f(f(f($a.x))))))), $p) ",
                "sum($a.x) { not { $a: T { x: 1, y: 2 } } } > 1 ",
                "exists { $a k $b  $a k $c  $a k $d  $a k $e } "
            })
    void repeatingAClauseDoesNotLengthenIt(String clause) {
        String text = "query q($p: Bool) { match { " + clause.repeat(50) + "$a } return { "
                + "$a.x as y count($a) ".repeat(50) + "} }";
        var parser = new LanguageParser(
                new CommonTokenStream(new ListTokenSource(Tokens.of(new Source(text), DiagnosticCode.SYNTAX))));
        parser.setProfile(true);
        parser.getInterpreter().setPredictionMode(PredictionMode.SLL);
        parser.setErrorHandler(new BailErrorStrategy());

        parser.queryFile();

        assertThat(Arrays.stream(parser.getParseInfo().getDecisionInfo())
                        .mapToLong(decision -> decision.SLL_MaxLook)
                        .max()
                        .orElseThrow())
                .isBetween(2L, (long) MAX_LOOKAHEAD);
    }
}
