package omnigraph.compiler.query;

import static omnigraph.compiler.error.DiagnosticCode.INCOMPATIBLE_OPERANDS;
import static omnigraph.compiler.error.DiagnosticCode.MIXED_LIST;
import static omnigraph.compiler.error.DiagnosticCode.NESTED_LIST;
import static omnigraph.compiler.error.DiagnosticCode.NOT_BOOLEAN;
import static omnigraph.compiler.error.DiagnosticCode.SYNTAX;
import static omnigraph.compiler.error.DiagnosticCode.UNFIT_LITERAL;

import java.util.ArrayList;
import java.util.List;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.ir.Expr;
import omnigraph.compiler.ir.Expr.Literal;
import omnigraph.compiler.syntax.Term;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;
import omnigraph.compiler.type.Values;

/** Types an expression. Literals, parameters and operators mean the same everywhere; a subclass says what names do. */
abstract class TermChecker {
    final Context context;

    TermChecker(Context context) {
        this.context = context;
    }

    /** A {@code $name} that is not a parameter. */
    abstract Expr variable(Term.Reference reference);

    abstract Expr access(Term.Access access);

    abstract Expr bare(Term.Bare bare);

    /** An aggregate or a search function. */
    abstract Expr call(Builtin function, Term.Call call);

    Literal constant(Term.Constant constant) {
        return new Literal(constant.value(), constant.type());
    }

    final Expr check(Term term) {
        return switch (term) {
            case Term.Constant constant -> constant(constant);
            case Term.ListOf list -> list(list);
            case Term.Reference reference -> {
                Expr parameter = context.parameter(reference.name());
                yield parameter != null ? parameter : variable(reference);
            }
            case Term.Access access -> {
                if (context.parameter(access.owner()) != null) {
                    throw context.error(
                            INCOMPATIBLE_OPERANDS,
                            access.at(),
                            "`$" + access.owner() + "` is a parameter, which has no properties");
                }
                yield access(access);
            }
            case Term.Bare bare -> bare(bare);
            case Term.Call call -> {
                Builtin function = Builtin.of(call, context);
                yield function.kind() == Builtin.Kind.CONSTANT ? temporal(function, call) : call(function, call);
            }
            case Term.Binary(var operator, var left, var right, var at) ->
                new Operators(context, at).apply(operator, check(left), check(right));
            case Term.IsNull(var operand, var _) -> new Expr.IsNull(check(operand));
            case Term.Not(var operand, var _) -> new Expr.Not(condition(operand));
            case Term.And(var operands, var _) -> new Expr.And(conditions(operands));
            case Term.Or(var operands, var _) -> new Expr.Or(conditions(operands));
        };
    }

    final Expr condition(Term term) {
        Expr condition = check(term);
        if (condition.type() != Scalar.BOOL) {
            throw context.error(NOT_BOOLEAN, term.at(), "expected a Bool, found " + condition.type());
        }
        return condition;
    }

    private List<Expr> conditions(List<Term> terms) {
        List<Expr> conditions = new ArrayList<>(terms.size());
        for (Term term : terms) {
            conditions.add(condition(term));
        }
        return List.copyOf(conditions);
    }

    private Expr temporal(Builtin function, Term.Call call) {
        List<Term> arguments = call.arguments();
        if (function == Builtin.NOW) {
            if (!arguments.isEmpty()) {
                throw context.error(SYNTAX, call.at(), "`now` takes no argument");
            }
            return new Expr.Now();
        }
        Scalar type = function == Builtin.DATE ? Scalar.DATE : Scalar.DATE_TIME;
        if (arguments.size() != 1 || !(arguments.getFirst() instanceof Term.Constant(String text, var _, int at))) {
            throw context.error(
                    SYNTAX,
                    call.at(),
                    "`" + function + "` takes one string literal",
                    "a parameter can be declared as " + type);
        }
        try {
            return new Literal(Values.fromJson(text, type), type);
        } catch (GraphException e) {
            throw context.error(UNFIT_LITERAL, at, e.getMessage());
        }
    }

    /** An empty list is a {@code [String]} until an operator or an assignment gives it another type. */
    private Literal list(Term.ListOf list) {
        List<Literal> elements = new ArrayList<>();
        Scalar common = Scalar.STRING;
        for (Term term : list.elements()) {
            if (term instanceof Term.ListOf) {
                throw context.error(NESTED_LIST, term.at(), "a list cannot hold a list");
            }
            if (!(check(term) instanceof Literal element && element.type() instanceof Scalar type)) {
                throw context.error(
                        MIXED_LIST, term.at(), "a list holds only literals", "pass the whole list as a parameter");
            }
            if (elements.isEmpty() || common == type) {
                common = type;
            } else if (common.isNumeric() && type.isNumeric()) {
                common = common.isFloat() || type.isFloat() ? Scalar.F64 : Scalar.U64;
            } else {
                throw context.error(MIXED_LIST, term.at(), "the list mixes " + common + " and " + type);
            }
            elements.add(element);
        }
        return listOf(elements, common, list.at());
    }

    private Literal listOf(List<Literal> elements, Scalar type, int at) {
        try {
            List<Object> values = elements.stream()
                    .map(element -> Values.convert(element.value(), element.type(), type))
                    .toList();
            return new Literal(values, new ValueType.ListOf(type));
        } catch (GraphException e) {
            throw context.error(MIXED_LIST, at, "no one type holds the whole list: " + e.getMessage());
        }
    }
}
