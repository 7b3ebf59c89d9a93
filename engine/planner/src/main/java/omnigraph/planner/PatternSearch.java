package omnigraph.planner;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.ir.Relation.Step;
import omnigraph.compiler.ir.Relation.Traversal;
import omnigraph.compiler.ir.Variable;
import omnigraph.planner.Logical.Clause;
import org.jspecify.annotations.Nullable;

/**
 * Finds the cheapest order in which to bind the variables of a match.
 *
 * <p>Drafts grow by one variable at a time, and of those that bind the same set only the best goes on. For a small
 * pattern that is exhaustive dynamic programming. For a larger one only the few most promising sets of each size go on,
 * and for a very large one a single set, which is a greedy search.
 */
final class PatternSearch {
    /** About how many drafts one search may weigh. It covers every set of up to ten variables. */
    private static final int EFFORT = 25_200;
    /** Fewer rows than this are followed as they come, rather than merged first. */
    private static final int MIN_ROWS_TO_COLLAPSE = 50;
    /** An average degree hides hubs. This makes a lookup and a test, whose cost is sure, win over listing few edges. */
    private static final int HUB_RISK = 2 * Costs.SEEK;
    /** How many outer rows a subquery is taken to have. */
    private static final double SUBQUERY_RUNS = 100;

    private final Estimates estimates;
    private final Logical.Match match;
    private final Bindings wanted;
    private final Demand demand;
    private final boolean isSubquery;
    private final Checks checks;
    private final List<Restriction> restrictions = new ArrayList<>();
    private final Map<Variable, AccessPaths> access = new HashMap<>();
    private final Map<Variable, Draft> builds = new HashMap<>();
    /** What is wanted, or needed by at least one clause; and by at least two. */
    private Bindings usedOnce;

    private Bindings usedTwice;

    PatternSearch(
            Planner planner,
            Estimates estimates,
            Logical.Match match,
            Bindings wanted,
            Demand demand,
            boolean isSubquery) {
        this.estimates = estimates;
        this.match = match;
        this.wanted = wanted;
        this.demand = demand;
        this.isSubquery = isSubquery;
        this.checks = new Checks(planner, estimates, match.clauses());
        usedOnce = wanted;
        usedTwice = wanted;
        for (int i = 0; i < match.clauses().size(); i++) {
            Clause clause = match.clauses().get(i);
            Bindings needs = Logical.needs(clause);
            usedTwice = usedTwice.plus(needs.minus(needs.minus(usedOnce)));
            usedOnce = usedOnce.plus(needs);
            if (clause instanceof Clause.Test(var predicate)) {
                restrictions.addAll(Restriction.of(i, predicate));
            }
        }
    }

    /** The work of following the traversal from one node. */
    static double walkCost(Estimates estimates, Traversal path) {
        double visited = 1 + estimates.reached(path, path.maxHops() - 1);
        return visited * (path.steps().size() * (double) Costs.SEEK + estimates.degree(path) * Costs.EDGE);
    }

    Draft extend(Draft input) {
        int size = match.variables().size();
        int width = Math.max(
                1, EFFORT / Math.max(1, size * Math.max(size, match.clauses().size())));
        List<Map<Bindings, Draft>> bySize = Stream.<Map<Bindings, Draft>>generate(LinkedHashMap::new)
                .limit(size + 1L)
                .toList();
        bySize.getFirst().put(input.bound(), checks.addReady(input.unsettled()));
        for (Map<Bindings, Draft> drafts : bySize.subList(0, size)) {
            for (Draft draft : best(drafts, width)) {
                for (Draft longer : continuations(draft)) {
                    Draft checked = checks.addReady(longer);
                    bySize.get(boundVariables(checked))
                            .merge(
                                    checked.bound(),
                                    checked,
                                    (old, rival) -> rival.promise() < old.promise() ? rival : old);
                }
            }
            drafts.clear();
        }
        return best(bySize.getLast(), 1).getFirst();
    }

    private static List<Draft> best(Map<Bindings, Draft> drafts, int count) {
        return drafts.values().stream()
                .sorted(Comparator.comparingDouble(Draft::promise))
                .limit(count)
                .toList();
    }

    private int boundVariables(Draft draft) {
        return (int) match.variables().stream().filter(draft.bound()::contains).count();
    }

    private List<Draft> continuations(Draft draft) {
        List<Draft> drafts = new ArrayList<>();
        for (Variable variable : match.variables()) {
            if (!draft.bound().contains(variable)) {
                entries(draft, variable).forEach(drafts::add);
            }
        }
        for (int i = 0; i < match.clauses().size(); i++) {
            if (!draft.settled().get(i) && match.clauses().get(i) instanceof Clause.Path(var path)) {
                int clause = i;
                walks(draft, path).forEach(walk -> drafts.add(walk.settling(clause)));
            }
        }
        return drafts;
    }

    private Stream<Draft> entries(Draft draft, Variable variable) {
        if (demand != Demand.ROWS && !usedOnce.contains(variable)) {
            return Stream.of(draft.thenEach(new Operation.CountEntities(variable), 1, Costs.ROW, 0)
                    .skipping(Bindings.of(variable)));
        }
        AccessPaths paths = access(variable);
        // Only the first variable of a whole query is sure to be scanned just once.
        Draft unindexed = draft.bound().isEmpty()
                ? paths.scan(draft)
                : paths.join(draft, build(variable), isSubquery ? SUBQUERY_RUNS : 1);
        return Stream.concat(paths.indexed(draft), Stream.of(unindexed));
    }

    private AccessPaths access(Variable variable) {
        return access.computeIfAbsent(
                variable, _ -> new AccessPaths(estimates, variable, restrictions, match.clauses()));
    }

    /** The best way to list the variable's entities that satisfy the clauses about it alone. */
    private Draft build(Variable variable) {
        return builds.computeIfAbsent(variable, _ -> {
            Draft start = Draft.start(Bindings.NONE);
            return Stream.concat(
                            access(variable).indexed(start),
                            Stream.of(access(variable).scan(start)))
                    .map(draft -> checks.addTests(draft, variable))
                    .min(Comparator.comparingDouble(Draft::promise))
                    .orElseThrow();
        });
    }

    private Stream<Draft> walks(Draft draft, Traversal path) {
        if (draft.bound().contains(path.from())) {
            return Stream.of(walk(draft, path));
        }
        if (draft.bound().contains(path.to())) {
            List<Step> back = path.steps().stream().map(Step::reversed).toList();
            return Stream.of(walk(
                    draft, new Traversal(path.to(), path.from(), path.edge(), back, path.minHops(), path.maxHops())));
        }
        Variable edge = path.edge();
        if (edge == null
                || path.steps().size() > 1
                || path.from().equals(path.to())
                || (isUnused(edge) && !(isIdle(path.from()) && isIdle(path.to())))) {
            return Stream.empty();
        }
        boolean forward = path.steps().getFirst().forward();
        return entries(draft, edge)
                .map(found -> checks.addTests(found, edge))
                .map(found -> endpoint(found, edge, Property.SOURCE, forward ? path.from() : path.to()))
                .map(found -> endpoint(found, edge, Property.TARGET, forward ? path.to() : path.from()));
    }

    private Draft endpoint(Draft draft, Variable edge, Property end, Variable node) {
        return isIdle(node)
                ? draft.skipping(Bindings.of(node))
                : draft.thenEach(new Operation.Endpoint(edge, end, node), 1, Costs.SEEK, 0);
    }

    private Draft walk(Draft draft, Traversal path) {
        double fanOut = estimates.fanOut(path);
        boolean oneHop = path.maxHops() == 1;
        boolean countable = demand == Demand.COUNTS || (demand == Demand.EXISTENCE && oneHop);
        if (countable && isIdle(path.to()) && isUnused(path.edge())) {
            double counting = oneHop && path.steps().size() == 1 ? Costs.SEEK : walkCost(estimates, path);
            return collapsed(draft, path.from(), oneHop ? estimates.rows(path.from()) / 2 : 0)
                    .thenEach(
                            new Operation.CountNeighbours(path, demand == Demand.EXISTENCE ? 1 : Long.MAX_VALUE),
                            Math.min(1, fanOut),
                            counting,
                            0)
                    .skipping(Bindings.of(path.to()).plus(Bindings.of(path.edge())));
        }
        return collapsed(draft, path.from(), 0)
                .thenEach(new Operation.Expand(path), fanOut, walkCost(estimates, path) + HUB_RISK, Costs.ROW);
    }

    /** Merges the rows that have reached the same node, if nothing else about them matters any more. */
    private Draft collapsed(Draft draft, Variable node, double minRows) {
        if (demand != Demand.COUNTS || draft.rows() < Math.max(MIN_ROWS_TO_COLLAPSE, minRows)) {
            return draft;
        }
        Bindings others = draft.bound().minus(Bindings.of(node));
        if (!draft.hasExpandedTo(node)
                || !others.minus(wanted).minus(checks.stillNeeded(draft)).equals(others)) {
            return draft;
        }
        double rows = Math.min(draft.rows(), estimates.rows(node));
        return draft.then(new Operation.Collapse(node), rows, draft.rows() * Costs.ROW);
    }

    /** Whether an end of a traversal is used by nothing but that traversal. */
    private boolean isIdle(Variable node) {
        return !usedTwice.contains(node);
    }

    private boolean isUnused(@Nullable Variable edge) {
        return edge == null || !usedOnce.contains(edge);
    }
}
