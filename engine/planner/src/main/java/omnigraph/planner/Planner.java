package omnigraph.planner;

import java.util.List;
import omnigraph.compiler.ir.Relation;
import omnigraph.compiler.ir.Relation.ApplyKind;
import omnigraph.compiler.ir.Relation.ValueKey;
import omnigraph.compiler.ir.Variable;

/** Chooses the plan of a relation. */
public final class Planner {
    private final Estimates estimates;

    private Planner(Statistics statistics) {
        this.estimates = new Estimates(statistics);
    }

    /** A plan whose rows hold at least {@code wanted}. */
    public static Plan plan(Relation relation, Bindings wanted, Statistics statistics) {
        return new Planner(statistics)
                .draft(new Normalizer().normalize(relation), Bindings.NONE, wanted, Demand.ROWS)
                .finish(wanted);
    }

    Plan subquery(Logical subquery, Bindings outer, Bindings wanted, ApplyKind kind) {
        return kind == ApplyKind.SCALAR
                ? draft(subquery, outer, wanted, Demand.ROWS).finish(wanted)
                : draft(subquery, outer, wanted, Demand.EXISTENCE)
                        .stoppedAfter(1)
                        .finish(wanted);
    }

    /** Adds a match to the first stages of a plan that runs once. */
    Draft extend(Draft start, Logical.Match match, Bindings wanted, Demand demand) {
        return new PatternSearch(this, estimates, match, wanted, demand, false).extend(start);
    }

    private Draft draft(Logical relation, Bindings outer, Bindings wanted, Demand demand) {
        return switch (relation) {
            case Logical.Match match -> {
                Logical input = match.input();
                Draft start = input == null
                        ? Draft.start(outer)
                        : draft(input, outer, wanted.plus(match.mentions()), Demand.ROWS);
                yield new PatternSearch(this, estimates, match, wanted, demand, !outer.isEmpty()).extend(start);
            }
            case Logical.Rank rank -> new RankedMatch(this, estimates, rank).draft(wanted, demand);
            case Logical.Group(var input, var aggregate) ->
                group(draft(input, outer, aggregate.reads(), Demand.COUNTS), aggregate);
            case Logical.Order(var input, var sort) ->
                order(draft(input, outer, wanted.plus(sort.reads()), Demand.ROWS), sort);
            case Logical.Limit(var input, long rows) -> {
                Draft all = draft(input, outer, wanted, Demand.ROWS);
                Draft some = input instanceof Logical.Match || rows == 0 ? all.stoppedAfter((double) rows) : all;
                yield some.then(new Operation.Limit(rows), Math.min((double) rows, all.rows()), 0);
            }
        };
    }

    private Draft group(Draft input, Operation.Aggregate aggregate) {
        List<Variable> entityKeys = aggregate.entityKeys();
        List<ValueKey> valueKeys = aggregate.valueKeys();
        double groups = 1;
        for (Variable key : entityKeys) {
            groups *= estimates.rows(key);
        }
        for (ValueKey key : valueKeys) {
            groups *= estimates.distinct(key.value());
        }
        int keys = entityKeys.size() + valueKeys.size();
        double perRow = keys * Costs.HASH + aggregate.aggregations().size() * Costs.ROW;
        return input.then(aggregate, keys == 0 ? 1 : Math.min(groups, input.rows()), input.rows() * perRow);
    }

    private static Draft order(Draft input, Operation.Sort sort) {
        double kept = Math.min(input.rows(), (double) sort.limit());
        double comparisons = input.rows() + kept * Math.log(kept + 1) / Math.log(2);
        return input.then(sort, kept, comparisons * Costs.EDGE);
    }
}
