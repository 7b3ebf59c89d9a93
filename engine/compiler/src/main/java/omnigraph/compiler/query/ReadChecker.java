package omnigraph.compiler.query;

import static omnigraph.compiler.error.DiagnosticCode.INCOMPATIBLE_OPERANDS;
import static omnigraph.compiler.error.DiagnosticCode.MISPLACED_RANKING;
import static omnigraph.compiler.error.DiagnosticCode.ORDER_KEY_NOT_RETURNED;
import static omnigraph.compiler.error.DiagnosticCode.RANKING_DIRECTION;
import static omnigraph.compiler.error.Suggestions.didYouMean;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import omnigraph.compiler.ir.Expr;
import omnigraph.compiler.ir.Query;
import omnigraph.compiler.ir.Query.Output;
import omnigraph.compiler.ir.Ranking;
import omnigraph.compiler.ir.Relation;
import omnigraph.compiler.ir.Relation.Rank;
import omnigraph.compiler.ir.Relation.SortKey;
import omnigraph.compiler.ir.Variable;
import omnigraph.compiler.syntax.Name;
import omnigraph.compiler.syntax.QueryDecl;
import omnigraph.compiler.syntax.QueryDecl.Item;
import omnigraph.compiler.syntax.QueryDecl.OrderKey;
import omnigraph.compiler.syntax.Term;
import omnigraph.compiler.type.Scalar;
import org.jspecify.annotations.Nullable;

/** Lowers a read: match, rank, group, sort, limit. */
final class ReadChecker {
    private static final Comparator<Variable> TIE_BREAK_ORDER = Comparator.<Variable, Boolean>comparing(
                    variable -> variable.name().equals(Scope.ANONYMOUS))
            .thenComparing(Variable::name);

    private final Context context;
    private final QueryDecl.Read read;
    private final Scope scope;

    ReadChecker(Context context, QueryDecl.Read read) {
        this.context = context;
        this.read = read;
        this.scope = new Scope(context);
    }

    Query.Read check() {
        Relation matches = new MatchChecker(context, scope).check(read.match());
        Rank rank = read.order().isEmpty() ? null : rank(matches, read.order().getFirst());
        var projection = new Projection(context, scope, read, rank);
        Relation rows = projection.group(rank == null ? matches : rank);
        List<SortKey> keys = sortKeys(projection, rank);
        if (!keys.isEmpty()) {
            rows = new Relation.Sort(rows, keys);
        }
        if (read.limit() != null) {
            rows = new Relation.Limit(rows, read.limit());
        }
        return new Query.Read(
                context.queryName(),
                context.parameters(),
                rows,
                projection.outputs(),
                context.variableCount(),
                context.slotCount());
    }

    private @Nullable Rank rank(Relation matches, OrderKey key) {
        Term term = key.value();
        for (Item item : read.items()) {
            if (key.value() instanceof Term.Bare(var name, var _)
                    && item.alias() != null
                    && item.alias().is(name)) {
                term = item.value();
            }
        }
        if (!(term instanceof Term.Call call && Builtin.isCall(call, Builtin.Kind.RANKING))) {
            return null;
        }
        Ranking ranking = new Searches(new RowChecker(context, scope)).ranking(call, read.limit());
        Name direction = key.direction();
        if (direction != null && direction.is("desc") != ranking.highestFirst()) {
            throw context.error(
                    RANKING_DIRECTION,
                    direction.at(),
                    "`" + call.function() + "` always puts the best match first",
                    "drop `" + direction + "`");
        }
        return new Rank(
                matches, ranking, context.newSlot(ranking instanceof Ranking.Fusion ? Scalar.F64 : Scalar.F32, false));
    }

    private List<SortKey> sortKeys(Projection projection, @Nullable Rank rank) {
        Map<Expr, Boolean> descending = new LinkedHashMap<>();
        if (rank != null && !projection.isGrouped()) {
            descending.put(rank.score(), rank.ranking().highestFirst());
        }
        for (OrderKey key :
                read.order().subList(rank == null ? 0 : 1, read.order().size())) {
            Expr value = sortValue(key.value(), projection);
            if (rank != null && value.equals(rank.score())) {
                throw context.error(MISPLACED_RANKING, key.value().at(), "a ranking can only be the first order key");
            }
            if (!value.type().isComparable()) {
                throw context.error(
                        INCOMPATIBLE_OPERANDS, key.value().at(), "rows cannot be ordered by " + value.type());
            }
            descending.putIfAbsent(
                    value, key.direction() != null && key.direction().is("desc"));
        }
        if (!descending.isEmpty()) {
            tieBreaks(projection).forEach(value -> descending.putIfAbsent(value, false));
        }
        return descending.entrySet().stream()
                .map(key -> new SortKey(projection.afterGrouping(key.getKey()), key.getValue()))
                .toList();
    }

    private Expr sortValue(Term term, Projection projection) {
        if (term instanceof Term.Bare(var name, int at)) {
            return switch (projection.columns().get(name)) {
                case Output.Value column -> column.value();
                case Output.Node column -> Columns.id(column.node());
                case null ->
                    throw context.error(
                            ORDER_KEY_NOT_RETURNED,
                            at,
                            "no column is called `" + name + "`",
                            didYouMean(name, projection.columns().keySet().stream()));
            };
        }
        Variable node = projection.node(term);
        Expr value = node != null ? Columns.id(node) : projection.check(term);
        boolean ofRow = value instanceof Expr.Field || value instanceof Expr.TypeName;
        if (!projection.returns(value) && (projection.isGrouped() || !ofRow)) {
            throw context.error(
                    ORDER_KEY_NOT_RETURNED, term.at(), "this order key must also be returned", "add it to `return`");
        }
        return value;
    }

    private Stream<Expr> tieBreaks(Projection projection) {
        if (projection.isGrouped()) {
            return projection.groupKeys().stream().filter(key -> key.type().isComparable());
        }
        return scope.variables().stream()
                .sorted(TIE_BREAK_ORDER)
                .flatMap(variable -> variable.types().size() > 1
                        ? Stream.of(new Expr.TypeName(variable), Columns.id(variable))
                        : Stream.of(Columns.id(variable)));
    }
}
