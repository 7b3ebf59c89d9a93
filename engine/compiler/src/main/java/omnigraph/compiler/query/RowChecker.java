package omnigraph.compiler.query;

import static omnigraph.compiler.error.DiagnosticCode.BAD_AGGREGATE;
import static omnigraph.compiler.error.DiagnosticCode.EDGE_VARIABLE_MISUSED;
import static omnigraph.compiler.error.DiagnosticCode.INCOMPATIBLE_OPERANDS;
import static omnigraph.compiler.error.DiagnosticCode.MISPLACED_RANKING;
import static omnigraph.compiler.error.DiagnosticCode.UNKNOWN_NAME;

import omnigraph.compiler.ir.Expr;
import omnigraph.compiler.ir.Variable;
import omnigraph.compiler.syntax.Term;
import org.jspecify.annotations.Nullable;

/** Expressions over one row of a {@code match}. */
class RowChecker extends TermChecker {
    private final Scope scope;

    RowChecker(Context context, Scope scope) {
        super(context);
        this.scope = scope;
    }

    /** The node that {@code term} is, if it is just a variable. */
    final @Nullable Variable node(Term term) {
        if (!(term instanceof Term.Reference(var name, int at)) || context.parameter(name) != null) {
            return null;
        }
        Variable variable = scope.resolve(name, at);
        if (Scope.isEdge(variable)) {
            throw context.error(
                    EDGE_VARIABLE_MISUSED,
                    at,
                    "the edge `" + variable + "` is not a value",
                    "use a property, or `" + variable + ".@id`");
        }
        return variable;
    }

    @Override
    final Expr variable(Term.Reference reference) {
        Variable node = node(reference);
        throw context.error(
                INCOMPATIBLE_OPERANDS,
                reference.at(),
                "the node `" + node + "` is not a value",
                "use a property, or `" + node + ".@id`");
    }

    @Override
    Expr access(Term.Access access) {
        return Columns.read(scope.resolve(access.owner(), access.at()), access.field(), UNKNOWN_NAME, context.source());
    }

    @Override
    Expr bare(Term.Bare bare) {
        throw context.error(
                UNKNOWN_NAME,
                bare.at(),
                "`" + bare.name() + "` names nothing here",
                "write a property as `$x." + bare.name() + "`, and a string in double quotes");
    }

    @Override
    Expr call(Builtin function, Term.Call call) {
        if (function.kind() == Builtin.Kind.TEXT_FILTER) {
            return new Searches(this).filter(function, call);
        }
        if (function.kind() == Builtin.Kind.RANKING) {
            throw context.error(
                    MISPLACED_RANKING,
                    call.at(),
                    "`" + function + "` can only be the first order key, or repeat it in `return`");
        }
        throw context.error(
                BAD_AGGREGATE,
                call.at(),
                "an aggregate cannot stand in a filter or in another aggregate",
                "to filter by one, use a block, as in `count { } > 1`");
    }
}
