package omnigraph.compiler.syntax;

import static omnigraph.compiler.error.DiagnosticCode.BAD_BLOCK;
import static omnigraph.compiler.error.DiagnosticCode.BAD_HOPS;
import static omnigraph.compiler.error.DiagnosticCode.NO_PARAMETER_LIST;
import static omnigraph.compiler.syntax.Leaves.at;
import static omnigraph.compiler.syntax.Leaves.each;
import static omnigraph.compiler.syntax.Leaves.name;
import static omnigraph.compiler.syntax.Leaves.unprefixed;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import omnigraph.compiler.catalog.Annotation;
import omnigraph.compiler.syntax.Clause.Hops;
import omnigraph.compiler.syntax.Clause.Pair;
import omnigraph.compiler.syntax.LanguageParser.AnnotationContext;
import omnigraph.compiler.syntax.LanguageParser.BindingContext;
import omnigraph.compiler.syntax.LanguageParser.BlockContext;
import omnigraph.compiler.syntax.LanguageParser.ClauseContext;
import omnigraph.compiler.syntax.LanguageParser.ConditionContext;
import omnigraph.compiler.syntax.LanguageParser.DeleteContext;
import omnigraph.compiler.syntax.LanguageParser.HopsContext;
import omnigraph.compiler.syntax.LanguageParser.InsertContext;
import omnigraph.compiler.syntax.LanguageParser.LabelContext;
import omnigraph.compiler.syntax.LanguageParser.NegationContext;
import omnigraph.compiler.syntax.LanguageParser.OrderKeyContext;
import omnigraph.compiler.syntax.LanguageParser.PairContext;
import omnigraph.compiler.syntax.LanguageParser.QueryContext;
import omnigraph.compiler.syntax.LanguageParser.ReadContext;
import omnigraph.compiler.syntax.LanguageParser.StagingContext;
import omnigraph.compiler.syntax.LanguageParser.TraversalContext;
import omnigraph.compiler.syntax.LanguageParser.UpdateContext;
import omnigraph.compiler.syntax.LanguageParser.WriteContext;
import omnigraph.compiler.syntax.QueryDecl.Item;
import omnigraph.compiler.syntax.QueryDecl.OrderKey;
import omnigraph.compiler.syntax.QueryDecl.ParameterDecl;
import omnigraph.compiler.syntax.QueryDecl.Staging;
import omnigraph.compiler.syntax.QueryDecl.Write;
import omnigraph.compiler.type.Scalar;

/** Builds a {@link QueryDecl} from the parse tree. */
final class QueryReader {
    private final Leaves leaves;
    private final TermReader terms;

    QueryReader(Leaves leaves) {
        this.leaves = leaves;
        this.terms = new TermReader(leaves);
    }

    QueryDecl query(QueryContext context) {
        Name name = name(context.name());
        if (context.parameters() == null) {
            throw leaves.source()
                    .error(NO_PARAMETER_LIST, name.at(), "the query has no parameter list", "write `" + name + "()`");
        }
        Map<String, String> docs = docs(context.annotation());
        return new QueryDecl(
                name,
                each(
                        context.parameters().parameter(),
                        parameter -> new ParameterDecl(unprefixed(parameter.start), leaves.type(parameter.type()))),
                docs.get(Annotation.DESCRIPTION),
                docs.get(Annotation.INSTRUCTION),
                context.staging() == null ? null : staging(context.staging()),
                context.read() == null
                        ? new QueryDecl.Mutation(each(context.write(), this::write))
                        : read(context.read()));
    }

    Name label(LabelContext context) {
        return context.STRING() == null ? name(context) : new Name(leaves.string(context.start), at(context));
    }

    private Map<String, String> docs(List<AnnotationContext> annotations) {
        Map<String, String> docs = new HashMap<>();
        for (Note note : each(annotations, leaves::note)) {
            String text = note.soleText();
            boolean known =
                    note.name().is(Annotation.DESCRIPTION) || note.name().is(Annotation.INSTRUCTION);
            if (!known || text == null || docs.put(note.name().text(), text) != null) {
                throw leaves.error(
                        note.name().at(),
                        "a query takes one `@description(\"text\")` and one `@instruction(\"text\")`",
                        null);
            }
        }
        return docs;
    }

    private Staging staging(StagingContext context) {
        Term base = null;
        if (context.STRING() != null) {
            base = new Term.Constant(leaves.string(context.stop), Scalar.STRING, context.stop.getStartIndex());
        } else if (context.PARAMETER() != null) {
            base = new Term.Reference(unprefixed(context.stop).text(), context.stop.getStartIndex());
        }
        return new Staging(context.unattached != null, base, at(context));
    }

    private QueryDecl.Read read(ReadContext context) {
        return new QueryDecl.Read(
                block(context.block()),
                context.distinct != null,
                each(
                        context.item(),
                        item -> new Item(
                                terms.term(item.expression()), item.name() == null ? null : name(item.name()))),
                each(context.orderKey(), this::orderKey),
                context.INTEGER() == null
                        ? null
                        : leaves.count(context.INTEGER().getSymbol()));
    }

    private OrderKey orderKey(OrderKeyContext context) {
        return new OrderKey(
                context.expression() == null
                        ? new Term.Bare(context.start.getText(), at(context))
                        : terms.term(context.expression()),
                context.direction == null ? null : name(context.direction));
    }

    private List<Clause> block(BlockContext context) {
        return each(context.clause(), this::clause);
    }

    private Clause clause(ClauseContext context) {
        if (context instanceof NegationContext negation) {
            return new Clause.Exists(true, block(negation.block()), at(context));
        }
        if (context instanceof BindingContext binding) {
            return new Clause.Binding(
                    unprefixed(context.start), name(binding.TYPE().getSymbol()), each(binding.pair(), this::pair));
        }
        if (context instanceof TraversalContext traversal) {
            return new Clause.Traversal(
                    unprefixed(traversal.left),
                    unprefixed(traversal.right),
                    traversal.edge == null ? null : unprefixed(traversal.edge),
                    each(traversal.edges().label(), this::label),
                    traversal.edges().undirected != null,
                    traversal.hops() == null ? null : hops(traversal.hops()),
                    at(traversal.edges()));
        }
        return condition((ConditionContext) context);
    }

    private Hops hops(HopsContext context) {
        long min = leaves.count(context.min);
        if (context.comma == null) {
            throw leaves.source()
                    .error(BAD_HOPS, at(context), "hop bounds have a comma", "write `{" + min + "," + min + "}`");
        }
        return new Hops(min, leaves.optionalCount(context.max), at(context));
    }

    private Clause condition(ConditionContext context) {
        Term head = terms.term(context.expression());
        if (context.block() == null) {
            if (head instanceof Term.Bare bare) {
                throw leaves.error(
                        bare.at(),
                        "`" + bare.name() + "` is not a clause",
                        "a traversal stands between two variables that are not parameters, as in `$a knows $b`");
            }
            return new Clause.Filter(head);
        }
        if (head instanceof Term.Bare bare && bare.name().equals("exists") && context.comparison() == null) {
            return new Clause.Exists(false, block(context.block()), bare.at());
        }
        Term aggregate =
                head instanceof Term.Bare bare ? new Term.Call(bare.name(), false, List.of(), bare.at()) : head;
        if (!(aggregate instanceof Term.Call call) || context.comparison() == null) {
            throw leaves.source()
                    .error(
                            BAD_BLOCK,
                            at(context.block()),
                            "a block is a clause of its own, and cannot be an operand",
                            "write `not { }`, `exists { }` or `count { } > 0`");
        }
        return new Clause.Tally(
                call,
                block(context.block()),
                Term.Operator.of(context.comparison().getText()),
                terms.operand(context.operand()));
    }

    private Write write(WriteContext context) {
        Name type = name(context.getToken(LanguageParser.TYPE, 0).getSymbol());
        if (context instanceof InsertContext insert) {
            return new Write.Insert(type, each(insert.assignments().pair(), this::pair));
        }
        if (context instanceof UpdateContext update) {
            return new Write.Update(
                    type, each(update.assignments().pair(), this::pair), terms.term(update.expression()));
        }
        return new Write.Delete(type, terms.term(((DeleteContext) context).expression()));
    }

    private Pair pair(PairContext context) {
        return new Pair(name(context.name()), terms.term(context.expression()));
    }
}
