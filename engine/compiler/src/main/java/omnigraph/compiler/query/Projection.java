package omnigraph.compiler.query;

import static omnigraph.compiler.error.DiagnosticCode.AGGREGATE_WITH_PROPERTY;
import static omnigraph.compiler.error.DiagnosticCode.ALIAS_REQUIRED;
import static omnigraph.compiler.error.DiagnosticCode.ALIAS_RETURNED;
import static omnigraph.compiler.error.DiagnosticCode.BAD_AGGREGATE;
import static omnigraph.compiler.error.DiagnosticCode.BAD_GROUPING;
import static omnigraph.compiler.error.DiagnosticCode.BLOB_READ;
import static omnigraph.compiler.error.DiagnosticCode.DISTINCT_WITH_AGGREGATES;
import static omnigraph.compiler.error.DiagnosticCode.DUPLICATE_COLUMN;
import static omnigraph.compiler.error.DiagnosticCode.MISPLACED_RANKING;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import omnigraph.compiler.ir.Expr;
import omnigraph.compiler.ir.Expressions;
import omnigraph.compiler.ir.Query.Output;
import omnigraph.compiler.ir.Ranking;
import omnigraph.compiler.ir.Relation;
import omnigraph.compiler.ir.Relation.ValueKey;
import omnigraph.compiler.ir.Slot;
import omnigraph.compiler.ir.Variable;
import omnigraph.compiler.syntax.QueryDecl;
import omnigraph.compiler.syntax.QueryDecl.Item;
import omnigraph.compiler.syntax.Term;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;
import org.jspecify.annotations.Nullable;

/** The {@code return} of a read: its columns, and the grouping that they imply. */
final class Projection extends RowChecker {
    private final RowChecker rows;
    private final QueryDecl.Read read;
    private final Aggregates aggregates;

    /** By name. Their values are those of a row before it is grouped. */
    private final Map<String, Output> columns = new LinkedHashMap<>();

    private final Set<Expr> values = new HashSet<>();
    private final Set<Variable> nodes = new LinkedHashSet<>();
    private final Map<Expr, ValueKey> valueKeys = new LinkedHashMap<>();
    private final List<Expr> keysInOrder = new ArrayList<>();
    private boolean grouped;

    Projection(Context context, Scope scope, QueryDecl.Read read, Relation.@Nullable Rank rank) {
        super(context, scope);
        this.rows = new RowChecker(context, scope);
        this.read = read;
        this.aggregates = new Aggregates(rows, BAD_AGGREGATE);
        List<Output> outputs =
                read.items().stream().map(item -> add(item, rank)).toList();
        grouped |= read.distinct();
        for (int i = 0; grouped && i < outputs.size(); i++) {
            addKey(outputs.get(i), read.items().get(i).value());
        }
    }

    /** Whether it has aggregates or is distinct. */
    boolean isGrouped() {
        return grouped;
    }

    Relation group(Relation input) {
        return grouped
                ? new Relation.Aggregate(input, List.copyOf(nodes), List.copyOf(valueKeys.values()), aggregates.all())
                : input;
    }

    List<Output> outputs() {
        return columns.values().stream()
                .map(column -> column instanceof Output.Value(var name, var value)
                        ? new Output.Value(name, afterGrouping(value))
                        : column)
                .toList();
    }

    Map<String, Output> columns() {
        return columns;
    }

    /** Whether {@code value} is a column, or a field of a node that is one. */
    boolean returns(Expr value) {
        return values.contains(value) || (value instanceof Expr.Field field && nodes.contains(field.variable()));
    }

    Expr afterGrouping(Expr value) {
        ValueKey key = valueKeys.get(value);
        return key == null ? value : key.slot();
    }

    /** The columns that are not aggregates, from left to right, with a node as its id. */
    List<Expr> groupKeys() {
        return keysInOrder;
    }

    @Override
    Expr bare(Term.Bare bare) {
        if (columns.containsKey(bare.name())) {
            throw context.error(
                    ALIAS_RETURNED, bare.at(), "an alias can only be a whole order key", "repeat its expression");
        }
        return super.bare(bare);
    }

    @Override
    Expr call(Builtin function, Term.Call call) {
        if (function.kind() != Builtin.Kind.AGGREGATE) {
            return super.call(function, call);
        }
        if (read.distinct()) {
            throw context.error(
                    DISTINCT_WITH_AGGREGATES,
                    call.at(),
                    "`return distinct` takes no aggregate",
                    "drop `distinct`: groups are already distinct");
        }
        return aggregates.add(function, call);
    }

    private Output add(Item item, Relation.@Nullable Rank rank) {
        Term term = item.value();
        Variable node = node(term);
        Expr value = node != null ? Columns.id(node) : value(term, rank);
        String name = item.alias() != null ? item.alias().text() : defaultName(term, rank);
        Output output = node != null ? new Output.Node(name, node) : new Output.Value(name, value);
        if (columns.putIfAbsent(name, output) != null) {
            int at = item.alias() != null ? item.alias().at() : term.at();
            throw context.error(
                    DUPLICATE_COLUMN, at, "two columns are called `" + name + "`", "name one of them with `as`");
        }
        values.add(value);
        if (node != null) {
            nodes.add(node);
        }
        return output;
    }

    private Expr value(Term term, Relation.@Nullable Rank rank) {
        if (term instanceof Term.Call call && Builtin.isCall(call, Builtin.Kind.RANKING)) {
            if (rank == null || !rank.ranking().equals(new Searches(rows).ranking(call, read.limit()))) {
                throw context.error(MISPLACED_RANKING, call.at(), "a returned score must repeat the first order key");
            }
            return rank.score();
        }
        Expr value = check(term);
        if (value.type() == Scalar.BLOB) {
            throw context.error(BLOB_READ, term.at(), "a query cannot return a Blob");
        }
        if (hasAggregate(value)) {
            if (readsRow(value)) {
                throw context.error(
                        AGGREGATE_WITH_PROPERTY,
                        term.at(),
                        "an aggregate can be combined with constants, but not with a property");
            }
            grouped = true;
        }
        return value;
    }

    private void addKey(Output output, Term term) {
        switch (output) {
            case Output.Node(var _, var node) -> keysInOrder.add(Columns.id(node));
            case Output.Value(var _, var value) -> {
                if (Builtin.isCall(term, Builtin.Kind.RANKING)) {
                    throw context.error(
                            MISPLACED_RANKING, term.at(), "a score cannot be returned from grouped or distinct rows");
                }
                if (value.type() instanceof ValueType.VectorOf) {
                    throw context.error(BAD_GROUPING, term.at(), "rows cannot be grouped by a vector");
                }
                if (!hasAggregate(value)) {
                    valueKeys.computeIfAbsent(
                            value,
                            _ -> new ValueKey(value, context.newSlot(value.type(), Expressions.isNullable(value))));
                    keysInOrder.add(value);
                }
            }
        }
    }

    private String defaultName(Term term, Relation.@Nullable Rank rank) {
        if (rank != null && Builtin.isCall(term, Builtin.Kind.RANKING)) {
            return rank.ranking().variable().name()
                    + (rank.ranking() instanceof Ranking.Nearest ? "._distance" : "._score");
        }
        return switch (term) {
            case Term.Constant _, Term.ListOf _ -> "literal";
            case Term.Reference reference -> reference.name();
            case Term.Access access -> access.owner() + "." + access.field();
            case Term.Call call
            when Builtin.isCall(call, Builtin.Kind.AGGREGATE) ->
                defaultName(call.arguments().getFirst(), null);
            case Term.Call call
            when Builtin.isCall(call, Builtin.Kind.CONSTANT) ->
                call.arguments().isEmpty() ? "__nanograph_now" : "literal";
            case Term.Call _, Term.Bare _, Term.Binary _, Term.IsNull _, Term.Not _, Term.And _, Term.Or _ ->
                throw context.error(ALIAS_REQUIRED, term.at(), "a Boolean column needs a name", "add `as name`");
        };
    }

    private static boolean hasAggregate(Expr value) {
        return value instanceof Slot || Expressions.operands(value).stream().anyMatch(Projection::hasAggregate);
    }

    private static boolean readsRow(Expr value) {
        return value instanceof Expr.Field
                || value instanceof Expr.TypeName
                || Expressions.operands(value).stream().anyMatch(Projection::readsRow);
    }
}
