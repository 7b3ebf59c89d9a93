package omnigraph.compiler.syntax;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import omnigraph.compiler.error.DiagnosticCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Values;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/**
 * Splits a file into tokens. It refuses deep nesting before the parser can recurse into it, and marks functions and
 * parameters, which the parser could otherwise tell from other names only by looking far ahead.
 */
final class Tokens {
    static final int MAX_BRACKET_DEPTH = 64;

    private static final int SEMICOLON = typeOf(";");
    private static final int OPEN_PARENTHESIS = typeOf("(");
    private static final int CLOSE_PARENTHESIS = typeOf(")");
    private static final int OPEN_BRACKET = typeOf("[");
    private static final int CLOSE_BRACKET = typeOf("]");
    private static final int OPEN_BRACE = typeOf("{");
    private static final int CLOSE_BRACE = typeOf("}");

    private Tokens() {}

    static List<Token> of(Source source, DiagnosticCode syntaxCode) {
        var lexer = new LanguageLexer(CharStreams.fromString(source.text()));
        List<Token> tokens = new ArrayList<>();
        Set<String> parameters = new HashSet<>();
        int depth = 0;
        int braces = 0;
        int type;
        do {
            var token = (CommonToken) lexer.nextToken();
            type = token.getType();
            if (type == OPEN_PARENTHESIS || type == OPEN_BRACKET || type == OPEN_BRACE) {
                depth++;
                braces += type == OPEN_BRACE ? 1 : 0;
            } else if (type == CLOSE_PARENTHESIS || type == CLOSE_BRACKET || type == CLOSE_BRACE) {
                depth--;
                braces -= type == CLOSE_BRACE ? 1 : 0;
            }
            if (depth > MAX_BRACKET_DEPTH) {
                throw source.error(
                        DiagnosticCode.TOO_COMPLEX,
                        token.getStartIndex(),
                        "brackets nest more than " + MAX_BRACKET_DEPTH + " deep");
            } else if (type == LanguageLexer.UNEXPECTED) {
                throw unexpected(source, syntaxCode, token);
            } else if (type == LanguageLexer.VARIABLE) {
                if (braces == 0) {
                    parameters.add(token.getText());
                }
                token.setType(parameters.contains(token.getText()) ? LanguageParser.PARAMETER : type);
            } else if (type == CLOSE_BRACE && braces == 0) {
                parameters = new HashSet<>();
            } else if (type == OPEN_PARENTHESIS
                    && !tokens.isEmpty()
                    && tokens.getLast().getType() == LanguageLexer.NAME) {
                ((CommonToken) tokens.getLast()).setType(LanguageParser.FUNCTION);
            }
            tokens.add(token);
        } while (type != Token.EOF);
        return tokens;
    }

    /** The first token that is no part of a setting. It reads no further, and refuses nothing. */
    static String firstAfterSettings(String text) {
        var lexer = new LanguageLexer(CharStreams.fromString(text));
        Token token = lexer.nextToken();
        while (token.getText().equals("set") || token.getText().equals("reset")) {
            while (token.getType() != SEMICOLON && token.getType() != Token.EOF) {
                token = lexer.nextToken();
            }
            token = lexer.nextToken();
        }
        return token.getText();
    }

    /** For a token that cannot stand where it does. Null unless it goes on a word in a statement about branches. */
    static @Nullable String adviceOnQuoting(Source source, Token token) {
        String text = source.text();
        boolean continuesWord = token.getType() != Token.EOF
                && token.getStartIndex() > 0
                && Character.isLetterOrDigit(text.codePointBefore(text.offsetByCodePoints(0, token.getStartIndex())));
        return continuesWord && Set.of("branch", "commit").contains(firstAfterSettings(text))
                ? "put a branch's name in double quotes"
                : null;
    }

    private static GraphException unexpected(Source source, DiagnosticCode code, Token token) {
        int at = token.getStartIndex();
        String character = token.getText();
        String fix = switch (character) {
            case "\"" -> "close the string";
            case "'", "`" -> "strings take double quotes";
            case "“", "”", "„", "‘", "’", "«", "»" -> "strings take straight double quotes, not typographic ones";
            case "–", "—", "−" -> "write a plain hyphen";
            case "\0" -> "the file may be UTF-16; save it as UTF-8";
            case "/", "#" -> "a comment starts with `//`, or lies between `/*` and `*/`";
            case "$", "@" -> "the name after it starts with a lower-case letter or `_`";
            case "&", "!" -> "the logical operators are `and`, `or` and `not`";
            case String _ -> null;
        };
        String quoting = adviceOnQuoting(source, token);
        return source.error(
                code,
                at,
                "unexpected character " + Values.describe(character) + name(character),
                quoting != null ? quoting : fix);
    }

    /** For one that cannot be seen, or looks like another. */
    private static String name(String character) {
        int c = character.codePointAt(0);
        String name = c > ' ' && c <= '~' ? null : Character.getName(c);
        return name == null ? "" : " (U+%04X %s)".formatted(c, name.toLowerCase(Locale.ROOT));
    }

    static int typeOf(String literal) {
        int type = 1;
        while (!("'" + literal + "'").equals(LanguageLexer.VOCABULARY.getLiteralName(type))) {
            type++;
        }
        return type;
    }
}
