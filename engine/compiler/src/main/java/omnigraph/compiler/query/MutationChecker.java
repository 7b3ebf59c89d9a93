package omnigraph.compiler.query;

import static omnigraph.compiler.error.DiagnosticCode.AMBIGUOUS_BOOLEAN;
import static omnigraph.compiler.error.DiagnosticCode.IDENTITY_UPDATED;
import static omnigraph.compiler.error.DiagnosticCode.MISSING_VALUE;
import static omnigraph.compiler.error.DiagnosticCode.UNKNOWN_TARGET;
import static omnigraph.compiler.error.DiagnosticCode.UNKNOWN_TARGET_PROPERTY;
import static omnigraph.compiler.error.Suggestions.didYouMean;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import omnigraph.compiler.catalog.Annotation;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.ir.Expr;
import omnigraph.compiler.ir.Query;
import omnigraph.compiler.ir.Query.Assignment;
import omnigraph.compiler.ir.Query.Write;
import omnigraph.compiler.ir.Relation;
import omnigraph.compiler.ir.Variable;
import omnigraph.compiler.syntax.Clause.Pair;
import omnigraph.compiler.syntax.Name;
import omnigraph.compiler.syntax.QueryDecl;
import omnigraph.compiler.syntax.Term;

/** Lowers the writes of a mutation. */
record MutationChecker(Context context) {

    Query.Mutation check(QueryDecl.Mutation mutation) {
        return new Query.Mutation(
                context.queryName(),
                context.parameters(),
                mutation.writes().stream().map(this::write).toList());
    }

    private Write write(QueryDecl.Write write) {
        EntityType type = target(write.type());
        var target = new Variable(0, type.name(), List.of(type));
        return switch (write) {
            case QueryDecl.Write.Insert(var name, var pairs) ->
                new Write.Insert(type, inserted(type, pairs, name.at()));
            case QueryDecl.Write.Update(var _, var pairs, var where) -> {
                List<Assignment> assignments = updated(type, pairs);
                yield new Write.Update(rows(target, where), target, assignments);
            }
            case QueryDecl.Write.Delete(var _, var where) -> new Write.Delete(rows(target, where), target);
        };
    }

    private EntityType target(Name name) {
        Catalog catalog = context.catalog();
        EntityType type = catalog.node(name.text()) != null ? catalog.node(name.text()) : catalog.edge(name.text());
        if (type == null) {
            throw context.error(
                    UNKNOWN_TARGET,
                    name.at(),
                    "unknown type `" + name + "`",
                    didYouMean(name.text(), catalog.types().stream().map(EntityType::name)));
        }
        return type;
    }

    private List<Assignment> inserted(EntityType type, List<Pair> pairs, int at) {
        List<Assignment> assignments = Assignments.check(context, type, pairs);
        Set<String> assigned = assignments.stream()
                .map(assignment -> assignment.column().name())
                .collect(Collectors.toSet());
        String missing = type.columns().stream()
                .filter(column ->
                        !column.nullable() && !column.equals(Property.ID) && !assigned.contains(column.name()))
                .filter(column -> !assigned.contains(Annotation.argumentOf(column.annotations(), Annotation.EMBED)))
                .map(column -> "`" + Columns.writtenName(column) + "`")
                .collect(Collectors.joining(", "));
        if (!missing.isEmpty()) {
            throw context.error(MISSING_VALUE, at, "an insert of " + type.name() + " must assign " + missing);
        }
        return assignments;
    }

    private List<Assignment> updated(EntityType type, List<Pair> pairs) {
        List<Assignment> assignments = Assignments.check(context, type, pairs);
        for (int i = 0; i < pairs.size(); i++) {
            Property column = assignments.get(i).column();
            if (column.isSystem() || type.constraints().key().contains(column)) {
                Name name = pairs.get(i).name();
                throw context.error(
                        IDENTITY_UPDATED,
                        name.at(),
                        "`%s` is %s, which an update cannot change"
                                .formatted(name, column.isSystem() ? "an endpoint" : "part of the key"),
                        "delete the " + type.kind() + " and insert another");
            }
        }
        return assignments;
    }

    private Relation rows(Variable target, Term where) {
        Relation all =
                Scope.isEdge(target) ? new Relation.Edges(target) : new Relation.Pattern(List.of(target), List.of());
        return new Relation.Filter(all, new WhereChecker(context, target).condition(where));
    }

    /** A {@code where} is a constant expression in which bare names are the target's columns. */
    private static final class WhereChecker extends ConstantChecker {
        private final Variable target;
        private final EntityType type;

        WhereChecker(Context context, Variable target) {
            super(context);
            this.target = target;
            this.type = target.types().getFirst();
        }

        @Override
        Expr bare(Term.Bare bare) {
            var name = new Name(bare.name(), bare.at());
            if (!name.is(Columns.TYPE_NAME)) {
                name = new Name(Columns.ofTarget(type, name, context.source()).name(), bare.at());
            }
            return Columns.read(target, name, UNKNOWN_TARGET_PROPERTY, context.source());
        }

        @Override
        Expr.Literal constant(Term.Constant constant) {
            if (constant.value() instanceof Boolean value && type.column(value.toString()) != null) {
                throw context.error(
                        AMBIGUOUS_BOOLEAN,
                        constant.at(),
                        "`" + value + "` is both a literal and a property of " + type.name(),
                        "pass the value as a parameter");
            }
            return super.constant(constant);
        }
    }
}
