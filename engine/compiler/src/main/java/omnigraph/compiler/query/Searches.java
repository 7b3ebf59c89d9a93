package omnigraph.compiler.query;

import static omnigraph.compiler.error.DiagnosticCode.BAD_FUSION;
import static omnigraph.compiler.error.DiagnosticCode.BAD_NEAREST;
import static omnigraph.compiler.error.DiagnosticCode.BAD_SEARCH;
import static omnigraph.compiler.error.DiagnosticCode.BAD_TEXT_QUERY;
import static omnigraph.compiler.error.DiagnosticCode.FUSION_OF_TWO_VARIABLES;
import static omnigraph.compiler.error.DiagnosticCode.NEAREST_WITHOUT_LIMIT;

import java.util.List;
import java.util.function.Predicate;
import omnigraph.compiler.error.DiagnosticCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.ir.Expr;
import omnigraph.compiler.ir.Expr.Field;
import omnigraph.compiler.ir.Expr.Literal;
import omnigraph.compiler.ir.Ranking;
import omnigraph.compiler.syntax.Term;
import omnigraph.compiler.syntax.Term.Call;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;
import omnigraph.compiler.type.ValueType.VectorOf;
import omnigraph.compiler.type.Values;
import org.jspecify.annotations.Nullable;

/** Text filters and rankings. */
record Searches(RowChecker rows) {
    private static final long DEFAULT_EDITS = 2;
    private static final long DEFAULT_FUSION_K = 60;

    Expr filter(Builtin function, Call call) {
        DiagnosticCode code = function == Builtin.MATCH_TEXT ? BAD_TEXT_QUERY : BAD_SEARCH;
        boolean fuzzy = function == Builtin.FUZZY;
        requireArguments(call, fuzzy, code);
        return new Expr.TextMatch(
                textField(call, code), textQuery(call, code), third(call, 0, fuzzy ? DEFAULT_EDITS : 0, code));
    }

    Ranking ranking(Call call, @Nullable Long limit) {
        Builtin function = Builtin.of(call, rows.context);
        if (function == Builtin.BM25) {
            requireArguments(call, false, BAD_TEXT_QUERY);
            return new Ranking.Bm25(textField(call, BAD_TEXT_QUERY), textQuery(call, BAD_TEXT_QUERY));
        }
        if (limit == null) {
            throw rows.context.error(
                    function == Builtin.RRF ? BAD_FUSION : NEAREST_WITHOUT_LIMIT,
                    call.at(),
                    "`" + function + "` needs a limit",
                    "add `limit 10`");
        }
        return function == Builtin.RRF ? fusion(call, limit) : nearest(call, limit);
    }

    private Ranking nearest(Call call, long limit) {
        requireArguments(call, false, BAD_NEAREST);
        Field field = field(call, BAD_NEAREST, "Vector", VectorOf.class::isInstance);
        Term term = call.arguments().get(1);
        Expr query = value(
                term,
                BAD_NEAREST,
                "a String or a " + field.type(),
                type -> type == Scalar.STRING || Assignments.converts(type, field.type()));
        if (!(query.type() instanceof ValueType.ListOf)) {
            return new Ranking.Nearest(field, query, limit);
        }
        if (query instanceof Literal(var list, var type)) {
            try {
                Values.convert(list, type, field.type());
            } catch (GraphException e) {
                throw rows.context.error(BAD_NEAREST, term.at(), e.getMessage());
            }
        }
        // A literal stays a list, since arrays are never equal and a returned score must equal the order key.
        return new Ranking.Nearest(field, new Expr.Convert(query, field.type()), limit);
    }

    private Ranking fusion(Call call, long limit) {
        requireArguments(call, true, BAD_FUSION);
        Ranking.Single first = arm(call.arguments().get(0), limit);
        Ranking.Single second = arm(call.arguments().get(1), limit);
        if (!first.variable().equals(second.variable())) {
            throw rows.context.error(
                    FUSION_OF_TWO_VARIABLES,
                    call.at(),
                    "both arms of `rrf` must rank one variable, not `%s` and `%s`"
                            .formatted(first.variable(), second.variable()));
        }
        return new Ranking.Fusion(first, second, third(call, 1, DEFAULT_FUSION_K, BAD_FUSION));
    }

    private Ranking.Single arm(Term term, long limit) {
        if (term instanceof Call call
                && Builtin.isCall(call, Builtin.Kind.RANKING)
                && Builtin.of(call, rows.context) != Builtin.RRF) {
            return (Ranking.Single) ranking(call, limit);
        }
        throw rows.context.error(BAD_FUSION, term.at(), "an arm of `rrf` is a call of `nearest` or `bm25`");
    }

    private Field textField(Call call, DiagnosticCode code) {
        return field(call, code, "String", ValueType::isText);
    }

    private Expr textQuery(Call call, DiagnosticCode code) {
        return value(call.arguments().get(1), code, "a String", ValueType::isText);
    }

    private Field field(Call call, DiagnosticCode code, String wanted, Predicate<ValueType> accepted) {
        Term term = call.arguments().getFirst();
        if (term instanceof Term.Access
                && rows.check(term) instanceof Field field
                && !Scope.isEdge(field.variable())
                && !field.name().startsWith("@")
                && accepted.test(field.type())) {
            return field;
        }
        throw rows.context.error(
                code, term.at(), "`%s` searches a %s property of a node".formatted(call.function(), wanted));
    }

    private Expr third(Call call, long least, long otherwise, DiagnosticCode code) {
        if (call.arguments().size() < 3) {
            return new Literal(otherwise, Scalar.I64);
        }
        Term term = call.arguments().get(2);
        Expr value = value(term, code, "an integer", type -> type instanceof Scalar scalar && scalar.isInteger());
        if (value instanceof Literal(Long number, var _) && number < least) {
            throw rows.context.error(code, term.at(), "expected an integer from " + least + " to " + Long.MAX_VALUE);
        }
        return value;
    }

    private Expr value(Term term, DiagnosticCode code, String wanted, Predicate<ValueType> accepted) {
        Expr value = rows.check(term);
        boolean given =
                value instanceof Literal || (value instanceof Expr.Parameter parameter && !parameter.nullable());
        if (!given || !accepted.test(value.type())) {
            throw rows.context.error(code, term.at(), "expected " + wanted + ", as a literal or a required parameter");
        }
        return value;
    }

    private void requireArguments(Call call, boolean optionalThird, DiagnosticCode code) {
        List<Term> arguments = call.arguments();
        if (arguments.size() != 2 && !(optionalThird && arguments.size() == 3)) {
            throw rows.context.error(
                    code,
                    call.at(),
                    "`%s` takes %s arguments".formatted(call.function(), optionalThird ? "two or three" : "two"));
        }
    }
}
