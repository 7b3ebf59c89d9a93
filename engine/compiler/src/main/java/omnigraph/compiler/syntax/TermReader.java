package omnigraph.compiler.syntax;

import static omnigraph.compiler.error.DiagnosticCode.TOO_COMPLEX;
import static omnigraph.compiler.syntax.Leaves.at;
import static omnigraph.compiler.syntax.Leaves.each;
import static omnigraph.compiler.syntax.Leaves.name;
import static omnigraph.compiler.syntax.Leaves.unprefixed;

import java.util.List;
import omnigraph.compiler.syntax.LanguageParser.BareNameContext;
import omnigraph.compiler.syntax.LanguageParser.CallContext;
import omnigraph.compiler.syntax.LanguageParser.ConjunctionContext;
import omnigraph.compiler.syntax.LanguageParser.ExpressionContext;
import omnigraph.compiler.syntax.LanguageParser.FactorContext;
import omnigraph.compiler.syntax.LanguageParser.GroupContext;
import omnigraph.compiler.syntax.LanguageParser.ListContext;
import omnigraph.compiler.syntax.LanguageParser.LiteralContext;
import omnigraph.compiler.syntax.LanguageParser.OperandContext;
import omnigraph.compiler.syntax.LanguageParser.ReferenceContext;
import omnigraph.compiler.syntax.LanguageParser.TestContext;

/** Builds a {@link Term} from the parse tree. */
final class TermReader {
    /** {@code not} nests without a bracket, so it needs a limit of its own. */
    static final int MAX_NEGATION_DEPTH = 64;

    private final Leaves leaves;
    private int negations;

    TermReader(Leaves leaves) {
        this.leaves = leaves;
    }

    Term term(ExpressionContext context) {
        List<Term> operands = each(context.conjunction(), this::conjunction);
        return operands.size() == 1 ? operands.getFirst() : new Term.Or(operands, at(context));
    }

    Term operand(OperandContext context) {
        int at = at(context);
        return switch (context) {
            case GroupContext group -> term(group.expression());
            case LiteralContext literal -> leaves.constant(literal.constant());
            case ListContext list -> new Term.ListOf(each(list.operand(), this::operand), at);
            case ReferenceContext reference ->
                reference.field() == null
                        ? new Term.Reference(unprefixed(context.start).text(), at)
                        : new Term.Access(unprefixed(context.start).text(), name(reference.field()), at);
            case CallContext call ->
                new Term.Call(context.start.getText(), call.distinct != null, each(call.expression(), this::term), at);
            case BareNameContext _ -> new Term.Bare(context.getText(), at);
            case OperandContext _ ->
                throw leaves.error(
                        at,
                        "there is no null literal",
                        "test with `is null`; to write null, omit an optional parameter");
        };
    }

    private Term conjunction(ConjunctionContext context) {
        List<Term> operands = each(context.factor(), this::factor);
        return operands.size() == 1 ? operands.getFirst() : new Term.And(operands, at(context));
    }

    private Term factor(FactorContext context) {
        negations += context.nots.size();
        if (negations > MAX_NEGATION_DEPTH) {
            throw leaves.source()
                    .error(TOO_COMPLEX, at(context), "`not` nests more than " + MAX_NEGATION_DEPTH + " deep");
        }
        Term term = context.operand() != null
                ? operand(context.operand())
                : new Term.Bare(context.operatorWord().getText(), at(context.operatorWord()));
        if (context.test() != null) {
            term = test(term, context.test());
        }
        for (var not : context.nots.reversed()) {
            term = new Term.Not(term, not.getStartIndex());
        }
        negations -= context.nots.size();
        return term;
    }

    private Term test(Term left, TestContext context) {
        int at = at(context);
        if (context.operand() != null) {
            return new Term.Binary(Term.Operator.of(context.start.getText()), left, operand(context.operand()), at);
        }
        Term isNull = new Term.IsNull(left, at);
        return context.negated == null ? isNull : new Term.Not(isNull, at);
    }
}
