package omnigraph.compiler.syntax;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import omnigraph.compiler.error.DiagnosticCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.syntax.LanguageParser.AnnotationContext;
import omnigraph.compiler.syntax.LanguageParser.ConstantContext;
import omnigraph.compiler.syntax.LanguageParser.EnumValueContext;
import omnigraph.compiler.syntax.LanguageParser.NumberContext;
import omnigraph.compiler.syntax.LanguageParser.OptionContext;
import omnigraph.compiler.syntax.LanguageParser.TypeContext;
import omnigraph.compiler.syntax.Term.Constant;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.Values;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Reads what schemas and queries share: names, constants, types and annotations. */
record Leaves(Source source, DiagnosticCode syntaxCode) {
    private static final String ESCAPES = "\"\\nrt";
    private static final String ESCAPED = "\"\\\n\r\t";

    static int at(ParserRuleContext context) {
        return context.start.getStartIndex();
    }

    static Name name(ParserRuleContext context) {
        return name(context.start);
    }

    static Name name(Token token) {
        return new Name(token.getText(), token.getStartIndex());
    }

    /** Without the {@code $} or {@code @}. */
    static Name unprefixed(Token token) {
        return new Name(token.getText().substring(1), token.getStartIndex());
    }

    /** A plain loop, because a stream would put a dozen frames on the stack for each level of nesting. */
    static <T, R> List<R> each(List<T> contexts, Function<T, R> reader) {
        List<R> results = new ArrayList<>(contexts.size());
        for (T context : contexts) {
            results.add(reader.apply(context));
        }
        return List.copyOf(results);
    }

    Constant constant(ConstantContext context) {
        if (context.number() != null) {
            return number(context.number());
        }
        return context.STRING() != null
                ? new Constant(string(context.start), Scalar.STRING, at(context))
                : new Constant(context.getText().equals("true"), Scalar.BOOL, at(context));
    }

    Constant number(NumberContext context) {
        String text = context.getText();
        try {
            if (context.FLOAT() != null) {
                return new Constant(Values.fromJson(Double.parseDouble(text), Scalar.F64), Scalar.F64, at(context));
            }
            if (text.startsWith("-")) {
                return new Constant(Long.parseLong(text), Scalar.I64, at(context));
            }
            long bits = Long.parseUnsignedLong(text);
            return new Constant(bits, bits < 0 ? Scalar.U64 : Scalar.I64, at(context));
        } catch (NumberFormatException | GraphException _) {
            throw error(at(context), "the number does not fit in 64 bits", null);
        }
    }

    long count(Token integer) {
        try {
            return Long.parseLong(integer.getText());
        } catch (NumberFormatException _) {
            throw error(integer.getStartIndex(), "the number is too large", null);
        }
    }

    @Nullable
    Long optionalCount(@Nullable Token integer) {
        return integer == null ? null : count(integer);
    }

    String string(Token token) {
        String quoted = token.getText();
        var text = new StringBuilder(quoted.length());
        for (int i = 1; i < quoted.length() - 1; i++) {
            char c = quoted.charAt(i);
            if (c == '\\') {
                int escape = ESCAPES.indexOf(quoted.charAt(++i));
                if (escape < 0) {
                    throw error(
                            token.getStartIndex() + quoted.codePointCount(0, i - 1),
                            "the only escapes are \\\" \\\\ \\n \\r and \\t",
                            "write a backslash as \\\\");
                }
                text.append(ESCAPED.charAt(escape));
            } else if (!quoted.startsWith("\r\n", i)) {
                text.append(c);
            }
        }
        try {
            return (String) Values.fromJson(text.toString(), Scalar.STRING);
        } catch (GraphException e) {
            throw error(token.getStartIndex(), e.getMessage(), null);
        }
    }

    TypeSyntax type(TypeContext context) {
        TypeSyntax.Shape shape;
        if (context.TYPE() != null) {
            shape = new TypeSyntax.Named(
                    context.TYPE().getText(),
                    context.INTEGER() == null ? null : count(context.INTEGER().getSymbol()));
        } else if (context.type() != null) {
            shape = new TypeSyntax.ListOf(type(context.type()));
        } else {
            shape = new TypeSyntax.EnumOf(each(context.enumValue(), this::enumValue));
        }
        return new TypeSyntax(shape, context.optional != null, at(context));
    }

    Note note(AnnotationContext context) {
        Constant argument = null;
        if (context.constant() != null) {
            argument = constant(context.constant());
        } else if (context.name() != null) {
            argument = new Constant(context.name().getText(), Scalar.STRING, at(context.name()));
        }
        Map<String, Constant> options = new LinkedHashMap<>();
        for (OptionContext option : context.option()) {
            if (options.put(option.name().getText(), constant(option.constant())) != null) {
                throw error(at(option), "the option `" + option.name().getText() + "` is given twice", null);
            }
        }
        return new Note(unprefixed(context.start), argument, options);
    }

    GraphException error(int at, String message, @Nullable String fix) {
        return source.error(syntaxCode, at, message, fix);
    }

    /** A value such as {@code e-bike} is several tokens, which must touch. */
    private Name enumValue(EnumValueContext context) {
        String text = context.getText();
        if (at(context) + text.length() != context.stop.getStopIndex() + 1
                || text.contains(".")
                || text.contains("+")) {
            throw error(
                    at(context), "an enum value holds only letters, digits, `_` and `-`", "put commas between values");
        }
        return new Name(text, at(context));
    }
}
