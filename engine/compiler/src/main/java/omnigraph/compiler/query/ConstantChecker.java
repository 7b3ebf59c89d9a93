package omnigraph.compiler.query;

import static omnigraph.compiler.error.DiagnosticCode.CALL_NOT_ALLOWED;
import static omnigraph.compiler.error.DiagnosticCode.PROPERTY_NOT_ALLOWED;
import static omnigraph.compiler.error.DiagnosticCode.UNDECLARED_PARAMETER;
import static omnigraph.compiler.error.Suggestions.didYouMean;

import omnigraph.compiler.ir.Expr;
import omnigraph.compiler.syntax.Term;

/** Expressions that name no row: assigned values, and those in a binding's braces. */
class ConstantChecker extends TermChecker {

    ConstantChecker(Context context) {
        super(context);
    }

    @Override
    Expr variable(Term.Reference reference) {
        String name = "$" + reference.name();
        String closest = didYouMean(name, context.parameters().stream().map(parameter -> "$" + parameter.name()));
        throw context.error(
                UNDECLARED_PARAMETER,
                reference.at(),
                "`" + name + "` is not a parameter of this query",
                closest != null ? closest : "declare it, as in `" + context.queryName() + "(" + name + ": String)`");
    }

    @Override
    Expr access(Term.Access access) {
        throw context.error(
                PROPERTY_NOT_ALLOWED,
                access.at(),
                "`$" + access.owner() + "." + access.field() + "` cannot be read here");
    }

    @Override
    Expr bare(Term.Bare bare) {
        throw context.error(
                PROPERTY_NOT_ALLOWED,
                bare.at(),
                "`" + bare.name() + "` is not a literal or a parameter",
                "put a string in double quotes");
    }

    @Override
    Expr call(Builtin function, Term.Call call) {
        throw context.error(CALL_NOT_ALLOWED, call.at(), "`" + function + "` cannot be called here");
    }
}
