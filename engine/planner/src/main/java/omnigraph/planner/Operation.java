package omnigraph.planner;

import java.util.List;
import java.util.Objects;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.ir.Expr;
import omnigraph.compiler.ir.Relation;
import omnigraph.compiler.ir.Relation.Aggregation;
import omnigraph.compiler.ir.Relation.SortKey;
import omnigraph.compiler.ir.Relation.Traversal;
import omnigraph.compiler.ir.Relation.ValueKey;
import omnigraph.compiler.ir.Variable;

/**
 * What one stage of a {@link Plan} does to the rows that reach it.
 *
 * <p>Below an {@link Aggregate}, a row may carry a <i>weight</i>: the number of matches that it stands for. That is how
 * paths are counted without being listed.
 */
public sealed interface Operation {

    /** Binds the variable to every entity of its type. */
    record Scan(Variable variable) implements Operation {}

    /** Binds it to the entities with these keys, by a hash index. One key may be a list, of alternatives. */
    record Lookup(Variable variable, List<Property> columns, List<Expr> keys) implements Operation {}

    /** Binds it to the entities within all the bounds, by a sorted index, and perhaps to others. */
    record Range(Variable variable, Property column, List<Bound> bounds) implements Operation {}

    /** {@code column operator value}. With {@code prefix}, the column is first cut to the length of the value. */
    record Bound(Expr.Comparison operator, Expr value, boolean prefix) {}

    /** Binds it to the nodes that pass a text filter, by the property's text index. */
    record Search(Expr.TextMatch filter) implements Operation {}

    /** Starts a plan. Binds the ranked variable to each chosen node, and the score. */
    record Rank(Choice choice) implements Operation {}

    /** Keeps the rows whose node is chosen, and binds the score. */
    record Score(Choice choice) implements Operation {}

    /** Runs {@code build} once, and binds the variable to those of its entities whose keys equal the row's. */
    record Join(Variable variable, Plan build, List<Expr> buildKeys, List<Expr> probeKeys) implements Operation {}

    /** Binds {@code node} to the end of {@code edge} that the system column {@code end} names. */
    record Endpoint(Variable edge, Property end, Variable node) implements Operation {}

    /** Binds the far end of the traversal, and its edge. */
    record Expand(Traversal traversal) implements Operation {}

    /** Tests a traversal whose ends are both bound, and binds its edge. */
    record Connect(Traversal traversal) implements Operation {}

    /** Multiplies the row's weight by the number of rows that an {@link Expand} would give, or by at least {@code enough}. */
    record CountNeighbours(Traversal traversal, long enough) implements Operation {}

    /** Multiplies the row's weight by the number of rows that a {@link Scan} would give. */
    record CountEntities(Variable variable) implements Operation {}

    /** Merges rows that agree on the only variable still needed, adding up their weights. */
    record Collapse(Variable variable) implements Operation {}

    record Filter(Expr predicate) implements Operation {}

    /** Runs the subquery for each row. */
    record Apply(Plan subquery, Relation.ApplyKind kind) implements Operation {}

    record Aggregate(List<Variable> entityKeys, List<ValueKey> valueKeys, List<Aggregation> aggregations)
            implements Operation {}

    /** Gives the first {@code limit} rows in order. */
    record Sort(List<SortKey> keys, long limit) implements Operation {
        public static final long ALL = Long.MAX_VALUE;
    }

    record Limit(long rows) implements Operation {}

    /** What the operation uses of its input. */
    default Bindings reads() {
        return switch (this) {
            case Scan _, Search _, Rank _, CountEntities _, Limit _ -> Bindings.NONE;
            case Score(var choice) -> Bindings.of(choice.variable());
            case Lookup lookup -> Bindings.usedBy(lookup.keys());
            case Range range ->
                Bindings.usedBy(range.bounds().stream().map(Bound::value).toList());
            case Join join -> Bindings.usedBy(join.probeKeys());
            case Endpoint endpoint -> Bindings.of(endpoint.edge());
            case Expand(var path) -> Bindings.of(path.from());
            case CountNeighbours(var path, var _) -> Bindings.of(path.from());
            case Connect(var path) -> Bindings.of(path.from()).plus(Bindings.of(path.to()));
            case Collapse(var variable) -> Bindings.of(variable);
            case Filter(var predicate) -> Bindings.usedBy(predicate);
            case Apply(var subquery, var _) -> subquery.outer();
            case Aggregate(var entityKeys, var valueKeys, var aggregations) ->
                Bindings.union(entityKeys.stream().map(Bindings::of))
                        .plus(Bindings.usedBy(
                                valueKeys.stream().map(ValueKey::value).toList()))
                        .plus(Bindings.usedBy(aggregations.stream()
                                .map(Aggregation::argument)
                                .filter(Objects::nonNull)
                                .toList()));
            case Sort(var keys, var _) ->
                Bindings.usedBy(keys.stream().map(SortKey::value).toList());
        };
    }

    /** What it gives a value to. */
    default Bindings binds() {
        return switch (this) {
            case CountNeighbours _, CountEntities _, Collapse _, Filter _, Sort _, Limit _ -> Bindings.NONE;
            case Scan(var variable) -> Bindings.of(variable);
            case Lookup lookup -> Bindings.of(lookup.variable());
            case Range range -> Bindings.of(range.variable());
            case Search(var filter) -> Bindings.of(filter.field().variable());
            case Rank(var choice) -> Bindings.of(choice.variable()).plus(Bindings.usedBy(choice.score()));
            case Score(var choice) -> Bindings.usedBy(choice.score());
            case Join join -> Bindings.of(join.variable());
            case Endpoint endpoint -> Bindings.of(endpoint.node());
            case Expand(var path) -> Bindings.of(path.to()).plus(Bindings.of(path.edge()));
            case Connect(var path) -> Bindings.of(path.edge());
            case Apply(var subquery, var _) -> subquery.gives();
            case Aggregate(var _, var valueKeys, var aggregations) ->
                Bindings.usedBy(valueKeys.stream().map(ValueKey::slot).toList())
                        .plus(Bindings.usedBy(
                                aggregations.stream().map(Aggregation::slot).toList()));
        };
    }
}
