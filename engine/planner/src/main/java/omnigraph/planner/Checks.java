package omnigraph.planner;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import omnigraph.compiler.ir.Relation.ApplyKind;
import omnigraph.compiler.ir.Relation.Traversal;
import omnigraph.compiler.ir.Variable;
import omnigraph.planner.Logical.Clause;

/** The clauses of one match, each ready to be added to a draft as soon as the draft binds what it needs. */
final class Checks {
    private final Planner planner;
    private final Estimates estimates;
    /** Those that drop the most rows for their price come first. */
    private final List<Check> checks = new ArrayList<>();

    private record Check(int clause, Bindings needs, Bindings binds, UnaryOperator<Draft> add, double rank) {}

    Checks(Planner planner, Estimates estimates, List<Clause> clauses) {
        this.planner = planner;
        this.estimates = estimates;
        for (int i = 0; i < clauses.size(); i++) {
            Clause clause = clauses.get(i);
            Bindings needs = Logical.needs(clause);
            UnaryOperator<Draft> add = adder(clause, needs);
            Draft oneRow = add.apply(Draft.start(needs));
            checks.add(new Check(i, needs, Logical.binds(clause), add, (oneRow.rows() - 1) / oneRow.cost()));
        }
        checks.sort(Comparator.comparingDouble(Check::rank));
    }

    /** The draft, followed by every clause that can now be checked. */
    Draft addReady(Draft draft) {
        return addReady(draft, _ -> true);
    }

    /** The same, for the clauses that mention one variable and bind nothing. */
    Draft addTests(Draft draft, Variable about) {
        return addReady(
                draft, check -> check.needs().contains(about) && check.binds().isEmpty());
    }

    private Draft addReady(Draft draft, Predicate<Check> eligible) {
        Draft checked = draft;
        int next = 0;
        while (next < checks.size()) {
            Check check = checks.get(next++);
            if (!checked.settled().get(check.clause())
                    && checked.bound().containsAll(check.needs())
                    && eligible.test(check)) {
                checked = check.add().apply(checked).settling(check.clause());
                if (!check.binds().isEmpty()) {
                    next = 0;
                }
            }
        }
        return checked;
    }

    /** What the clauses that are not yet settled will read. */
    Bindings stillNeeded(Draft draft) {
        return Bindings.union(checks.stream()
                .filter(check -> !draft.settled().get(check.clause()))
                .map(Check::needs));
    }

    private UnaryOperator<Draft> adder(Clause clause, Bindings needs) {
        return switch (clause) {
            case Clause.Test(var predicate) ->
                each(new Operation.Filter(predicate), estimates.selectivity(predicate), Costs.ROW);
            case Clause.Path(var path) -> connect(path);
            case Clause.Block(var subquery, var kind) -> {
                Plan plan = planner.subquery(subquery, needs, Logical.binds(clause), kind);
                double found = Math.clamp(plan.rows(), Estimates.TEXT_SHARE, Estimates.UNKNOWN_SHARE);
                double kept = kind == ApplyKind.SCALAR ? 1 : kind == ApplyKind.SEMI ? found : 1 - found;
                yield each(new Operation.Apply(plan, kind), kept, Costs.APPLY + plan.cost());
            }
        };
    }

    private UnaryOperator<Draft> connect(Traversal path) {
        double search = path.maxHops() == 1 ? 2 * Costs.SEEK : Costs.SEEK + PatternSearch.walkCost(estimates, path);
        return each(new Operation.Connect(path), estimates.fanOut(path) / estimates.rows(path.to()), search);
    }

    private static UnaryOperator<Draft> each(Operation operation, double factor, double perRow) {
        return draft -> draft.thenEach(operation, factor, perRow, 0);
    }
}
