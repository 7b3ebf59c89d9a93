package omnigraph.compiler.syntax;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import omnigraph.compiler.error.DiagnosticCode;
import omnigraph.compiler.error.Suggestions;
import omnigraph.compiler.type.Values;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.BaseErrorListener;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.NoViableAltException;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Recognizer;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.IntervalSet;
import org.antlr.v4.runtime.misc.ParseCancellationException;
import org.jspecify.annotations.Nullable;

/** Runs the generated parser: first in its quick mode, and only if that fails in the one that explains why. */
final class Parsing {
    static final String COMMIT_VERBS = "`drop`, `publish` or `revert`";

    private static final int PUBLISH = Tokens.typeOf("publish");
    private static final Map<Integer, String> DESCRIPTIONS = Map.of(
            Token.EOF, "the end of the file",
            LanguageParser.NAME, "a name",
            LanguageParser.TYPE, "a type name",
            LanguageParser.VARIABLE, "a variable",
            LanguageParser.PARAMETER, "a parameter",
            LanguageParser.AT_NAME, "an annotation",
            LanguageParser.INTEGER, "an integer",
            LanguageParser.FLOAT, "a number",
            LanguageParser.STRING, "a string");

    private Parsing() {}

    static <T> T parse(Source source, DiagnosticCode syntaxCode, Function<LanguageParser, T> rule) {
        List<Token> tokens = Tokens.of(source, syntaxCode);
        try {
            LanguageParser quick = parser(tokens);
            quick.getInterpreter().setPredictionMode(PredictionMode.SLL);
            quick.setErrorHandler(new BailErrorStrategy());
            return rule.apply(quick);
        } catch (ParseCancellationException _) {
            LanguageParser careful = parser(tokens);
            careful.addErrorListener(new FirstError(source, syntaxCode));
            return rule.apply(careful);
        }
    }

    private static LanguageParser parser(List<Token> tokens) {
        var parser = new LanguageParser(new CommonTokenStream(new ListTokenSource(tokens)));
        parser.removeErrorListeners();
        return parser;
    }

    private static final class FirstError extends BaseErrorListener {
        private final Source source;
        private final DiagnosticCode code;

        FirstError(Source source, DiagnosticCode code) {
            this.source = source;
            this.code = code;
        }

        @Override
        public void syntaxError(
                Recognizer<?, ?> recognizer,
                Object symbol,
                int line,
                int column,
                String message,
                @Nullable RecognitionException cause) {
            var token = (Token) symbol;
            IntervalSet expected = expected((LanguageParser) recognizer, cause);
            String found = token.getType() == Token.EOF ? describe(Token.EOF) : Values.describe(token.getText());
            Stream<String> keywords = expected.contains(LanguageParser.NAME)
                    ? Stream.empty()
                    : expected.toList().stream().filter(Parsing::isKeyword).map(Parsing::spelling);
            // The grammar takes any name for `revert`, which is no keyword.
            boolean isCommitVerb = expected.contains(PUBLISH) && !expected.contains(LanguageParser.FUNCTION);
            String quoting = Tokens.adviceOnQuoting(source, token);
            throw source.error(
                    code,
                    token.getStartIndex(),
                    "expected " + (isCommitVerb ? COMMIT_VERBS : describe(expected)) + ", found " + found,
                    quoting != null ? quoting : Suggestions.didYouMean(token.getText(), keywords));
        }
    }

    private static IntervalSet expected(LanguageParser parser, @Nullable RecognitionException cause) {
        if (cause instanceof NoViableAltException deadEnd && deadEnd.getDeadEndConfigs() != null) {
            // The parser still stands where the decision began, which may be some tokens before the fault.
            var expected = new IntervalSet();
            deadEnd.getDeadEndConfigs()
                    .forEach(path -> expected.addAll(parser.getATN().nextTokens(path.state)));
            expected.remove(Token.EPSILON);
            if (!expected.isNil()) {
                return expected;
            }
        }
        return cause == null ? parser.getExpectedTokens() : cause.getExpectedTokens();
    }

    private static String describe(IntervalSet expected) {
        boolean anyName = expected.contains(LanguageParser.NAME);
        boolean anyExpression =
                expected.contains(LanguageParser.FUNCTION) && expected.contains(LanguageParser.PARAMETER);
        Stream<String> tokens = expected.toList().stream()
                .filter(type -> type != LanguageParser.FUNCTION && !(anyName && isKeyword(type)))
                .map(Parsing::describe);
        List<String> choices = anyExpression
                ? Stream.concat(Stream.of("an expression"), tokens.filter(List.of("`}`", "`)`", "`]`")::contains))
                        .toList()
                : tokens.toList();
        return choices.size() == 1
                ? choices.getFirst()
                : String.join(", ", choices.subList(0, choices.size() - 1)) + " or " + choices.getLast();
    }

    private static String describe(int type) {
        return DESCRIPTIONS.getOrDefault(type, "`" + spelling(type) + "`");
    }

    private static boolean isKeyword(int type) {
        return !DESCRIPTIONS.containsKey(type)
                && Character.isLowerCase(spelling(type).charAt(0));
    }

    private static String spelling(int type) {
        return LanguageParser.VOCABULARY.getDisplayName(type).replace("'", "");
    }
}
