package omnigraph.planner;

import java.util.ArrayList;
import java.util.List;
import omnigraph.compiler.ir.Relation.ApplyKind;
import omnigraph.compiler.ir.Variable;
import omnigraph.planner.Logical.Clause;

/**
 * Plans a ranking in two steps: pick the best nodes among those that match, then find the rows of just those. Each such
 * node has a row, so as many nodes as the limit are enough.
 */
final class RankedMatch {
    private final Planner planner;
    private final Estimates estimates;
    private final Logical.Rank rank;
    private final Variable variable;
    private final Bindings alone;
    private final List<Clause> aboutItAlone = new ArrayList<>();
    /** What is left of the match once the variable is bound to a node that passes those. */
    private final Logical.Match rest;

    RankedMatch(Planner planner, Estimates estimates, Logical.Rank rank) {
        this.planner = planner;
        this.estimates = estimates;
        this.rank = rank;
        this.variable = rank.ranking().variable();
        this.alone = Bindings.of(variable);
        List<Clause> others = new ArrayList<>();
        for (Clause clause : rank.input().clauses()) {
            boolean isAlone = alone.containsAll(Logical.needs(clause))
                    && Logical.binds(clause).isEmpty();
            (isAlone ? aboutItAlone : others).add(clause);
        }
        this.rest = new Logical.Match(
                null,
                rank.input().variables().stream()
                        .filter(each -> !each.equals(variable))
                        .toList(),
                others);
    }

    Draft draft(Bindings wanted, Demand demand) {
        Choice.Restricted restriction =
                aboutItAlone.isEmpty() && !hasRest() ? null : new Choice.Restricted(test(), list());
        Choice choice = new Choice(rank.ranking(), rank.score(), rank.nodes(), restriction);
        double matching = restriction == null
                ? estimates.rows(variable)
                : Math.min(estimates.rows(variable), restriction.list().rows());
        double chosen = Math.min((double) rank.nodes(), Estimates.kept(rank.ranking(), matching));
        double choosing = Costs.SCAN + chosen * Costs.SEEK;
        Bindings needed = wanted.plus(alone);

        Draft fromNodes = planner.extend(
                Draft.start(Bindings.NONE).then(new Operation.Rank(choice), chosen, choosing), rest, needed, demand);
        Draft rows = planner.extend(Draft.start(Bindings.NONE), rank.input(), needed, demand);
        Draft fromRows = rows.then(
                new Operation.Score(choice), rows.rows() * chosen / matching, choosing + rows.rows() * Costs.HASH);
        return fromNodes.cost() <= fromRows.cost() ? fromNodes : fromRows;
    }

    private boolean hasRest() {
        return !rest.variables().isEmpty() || !rest.clauses().isEmpty();
    }

    private Plan test() {
        List<Clause> clauses = new ArrayList<>(aboutItAlone);
        if (hasRest()) {
            clauses.add(new Clause.Block(rest, ApplyKind.SEMI));
        }
        return planner.extend(Draft.start(alone), new Logical.Match(null, List.of(), clauses), alone, Demand.ROWS)
                .finish(alone);
    }

    private Plan list() {
        return planner.extend(Draft.start(Bindings.NONE), rank.input(), alone, Demand.COUNTS)
                .finish(alone);
    }
}
