package omnigraph.compiler.query;

import static omnigraph.compiler.error.DiagnosticCode.BAD_BLOCK;
import static omnigraph.compiler.error.DiagnosticCode.INCOMPATIBLE_OPERANDS;
import static omnigraph.compiler.error.DiagnosticCode.RETYPED_VARIABLE;
import static omnigraph.compiler.error.DiagnosticCode.UNCORRELATED_BLOCK;
import static omnigraph.compiler.error.DiagnosticCode.UNCORRELATED_NOT;
import static omnigraph.compiler.error.DiagnosticCode.UNFIT_LITERAL;
import static omnigraph.compiler.error.DiagnosticCode.UNKNOWN_BOUND_PROPERTY;
import static omnigraph.compiler.error.DiagnosticCode.UNKNOWN_NODE_TYPE;
import static omnigraph.compiler.error.Suggestions.didYouMean;

import java.util.ArrayList;
import java.util.List;
import omnigraph.compiler.catalog.EntityType.NodeType;
import omnigraph.compiler.error.DiagnosticCode;
import omnigraph.compiler.ir.Expr;
import omnigraph.compiler.ir.Relation;
import omnigraph.compiler.ir.Relation.ApplyKind;
import omnigraph.compiler.ir.Slot;
import omnigraph.compiler.ir.Variable;
import omnigraph.compiler.syntax.Clause;
import omnigraph.compiler.syntax.Clause.Pair;
import omnigraph.compiler.syntax.Name;
import omnigraph.compiler.syntax.Term;
import omnigraph.compiler.syntax.Term.Operator;
import omnigraph.compiler.type.ValueType;

/** Lowers a {@code match} or a block: its pattern, then one filter, then an apply for each block inside it. */
final class MatchChecker {
    private final Context context;
    private final Scope scope;
    private final RowChecker rows;
    private final Traversals traversals;

    MatchChecker(Context context, Scope scope) {
        this.context = context;
        this.scope = scope;
        this.rows = new RowChecker(context, scope);
        this.traversals = new Traversals(context, scope);
    }

    Relation check(List<Clause> clauses) {
        List<Expr> conditions = new ArrayList<>();
        Relation relation = pattern(clauses, conditions);
        for (Clause clause : clauses) {
            if (clause instanceof Clause.Filter(var term)) {
                Expr condition = rows.condition(term);
                conditions.addAll(condition instanceof Expr.And(var operands) ? operands : List.of(condition));
            }
        }
        if (!conditions.isEmpty()) {
            relation = new Relation.Filter(
                    relation, conditions.size() == 1 ? conditions.getFirst() : new Expr.And(List.copyOf(conditions)));
        }
        for (Clause clause : clauses) {
            relation = switch (clause) {
                case Clause.Binding _, Clause.Traversal _, Clause.Filter _ -> relation;
                case Clause.Exists exists -> exists(relation, exists);
                case Clause.Tally tally -> tally(relation, tally);
            };
        }
        return relation;
    }

    private Relation pattern(List<Clause> clauses, List<Expr> conditions) {
        List<Clause.Traversal> walks = new ArrayList<>();
        for (Clause clause : clauses) {
            if (clause instanceof Clause.Binding binding) {
                Variable node = bind(binding.variable(), binding.type());
                binding.properties().forEach(pair -> conditions.add(property(node, pair)));
            } else if (clause instanceof Clause.Traversal walk) {
                scope.mention(walk.left(), false);
                scope.mention(walk.right(), false);
                if (walk.edge() != null) {
                    scope.mention(walk.edge(), false);
                }
                walks.add(walk);
            }
        }
        List<Relation.Traversal> checked = traversals.check(walks);
        return new Relation.Pattern(
                scope.variables().stream()
                        .filter(variable -> !Scope.isEdge(variable))
                        .toList(),
                checked);
    }

    private Variable bind(Name name, Name typeName) {
        scope.mention(name, true);
        NodeType type = context.catalog().node(typeName.text());
        if (type == null) {
            String fix = context.catalog().edge(typeName.text()) != null
                    ? "an edge is bound by a traversal, as in `$a $e:knows $b`"
                    : didYouMean(
                            typeName.text(), context.catalog().nodes().stream().map(NodeType::name));
            throw context.error(UNKNOWN_NODE_TYPE, typeName.at(), "unknown node type `" + typeName + "`", fix);
        }
        Variable node = traversals.node(name);
        if (node == null) {
            return scope.declare(name, List.of(type));
        }
        if (!Traversals.is(node, type)) {
            throw context.error(
                    RETYPED_VARIABLE,
                    typeName.at(),
                    "`" + node + "` already has the type " + Traversals.typeName(node));
        }
        return node;
    }

    private Expr property(Variable node, Pair pair) {
        Expr field = Columns.read(node, pair.name(), UNKNOWN_BOUND_PROPERTY, context.source());
        Expr value = new ConstantChecker(context).check(pair.value());
        int at = pair.value().at();
        Assignments.checkEnumLiteral(context, value, field.type(), at);
        return new Operators(context, at, value instanceof Expr.Literal ? UNFIT_LITERAL : INCOMPATIBLE_OPERANDS)
                .apply(field.type() instanceof ValueType.ListOf ? Operator.CONTAINS : Operator.EQUAL, field, value);
    }

    private Relation exists(Relation input, Clause.Exists exists) {
        var block = new MatchChecker(context, scope.block(exists.at()));
        Relation matches = block.check(exists.clauses());
        block.requireCorrelation(exists.negated() ? UNCORRELATED_NOT : UNCORRELATED_BLOCK, exists.at());
        return new Relation.Apply(input, matches, exists.negated() ? ApplyKind.ANTI : ApplyKind.SEMI);
    }

    private Relation tally(Relation input, Clause.Tally tally) {
        Term.Call call = tally.aggregate();
        if (!Builtin.isCall(call, Builtin.Kind.AGGREGATE)) {
            throw context.error(
                    BAD_BLOCK, call.at(), "only `count`, `sum`, `avg`, `min` or `max` of a block can be compared");
        }
        var block = new MatchChecker(context, scope.block(call.at()));
        Relation matches = block.check(tally.clauses());
        block.requireCorrelation(UNCORRELATED_BLOCK, call.at());

        Builtin function = Builtin.of(call, context);
        var aggregates = new Aggregates(block.rows, BAD_BLOCK);
        Slot total = function == Builtin.COUNT && call.arguments().isEmpty()
                ? aggregates.countRows()
                : aggregates.add(function, call);
        Expr bound = rows.check(tally.bound());
        if (!(bound instanceof Expr.Literal || bound instanceof Expr.Parameter || bound instanceof Expr.Now)) {
            throw context.error(
                    BAD_BLOCK, tally.bound().at(), "a block is compared with a literal, a parameter or `now()`");
        }
        var subquery = new Relation.Aggregate(matches, List.of(), List.of(), aggregates.all());
        return new Relation.Filter(
                new Relation.Apply(input, subquery, ApplyKind.SCALAR),
                new Operators(context, tally.bound().at(), BAD_BLOCK).apply(tally.operator(), total, bound));
    }

    private void requireCorrelation(DiagnosticCode code, int at) {
        if (!scope.isCorrelated()) {
            throw context.error(code, at, "the block mentions no variable that is introduced before it");
        }
    }
}
