package omnigraph.planner;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.ir.Expr;
import omnigraph.compiler.ir.Variable;

/** The ways to bind one variable without following an edge. */
final class AccessPaths {
    private final Estimates estimates;
    private final Variable variable;
    private final EntityType type;
    private final List<Restriction> restrictions;
    private final List<List<Property>> indexes;
    private final List<Logical.Clause> clauses;

    AccessPaths(Estimates estimates, Variable variable, List<Restriction> all, List<Logical.Clause> clauses) {
        this.clauses = clauses;
        this.estimates = estimates;
        this.variable = variable;
        this.type = variable.types().getFirst();
        Bindings alone = Bindings.of(variable);
        this.restrictions = all.stream()
                .filter(restriction -> restriction.subjectUses().equals(alone))
                .toList();
        this.indexes = Indexes.of(type)
                .filter(columns -> restrictions.stream()
                        .anyMatch(each -> each.isOn(columns.getFirst().name())))
                .toList();
    }

    Draft scan(Draft draft) {
        return draft.thenEach(new Operation.Scan(variable), estimates.rows(type), Costs.SCAN, Costs.ROW);
    }

    /** Each use of an index whose keys the draft's rows can supply. */
    Stream<Draft> indexed(Draft draft) {
        List<Restriction> usable = usable(draft);
        return Stream.concat(
                indexes.stream()
                        .flatMap(columns ->
                                lookup(draft, columns, usable)
                                        .or(() -> range(draft, columns.getFirst(), usable))
                                        .stream()),
                searches(draft));
    }

    private Stream<Draft> searches(Draft draft) {
        List<Draft> searches = new ArrayList<>();
        for (int clause = 0; clause < clauses.size(); clause++) {
            if (clauses.get(clause) instanceof Logical.Clause.Test(Expr.TextMatch filter)
                    && filter.field().variable().equals(variable)) {
                double matches = estimates.rows(type) * Estimates.TEXT_SHARE;
                searches.add(draft.thenEach(new Operation.Search(filter), matches, Costs.SCAN, Costs.EDGE)
                        .settling(clause));
            }
        }
        return searches.stream();
    }

    /**
     * Pairs the draft's rows with those of {@code build}, by hashing whatever must be equal.
     *
     * @param runs how many times the draft is expected to run for each time that {@code build} does
     */
    Draft join(Draft draft, Draft build, double runs) {
        List<Restriction> keys = usable(draft).stream()
                .filter(key -> key.isEquality()
                        && !key.isMembership()
                        && !key.valueUses().isEmpty())
                .toList();
        double matches = build.rows();
        for (Restriction key : keys) {
            matches /= Math.max(estimates.distinct(key.subject()), estimates.distinct(key.value()));
        }
        Operation join = new Operation.Join(
                variable,
                build.finish(Bindings.of(variable)),
                keys.stream().map(Restriction::subject).toList(),
                keys.stream().map(Restriction::value).toList());
        double hashing = Costs.ROW + keys.size() * (double) Costs.HASH;
        double building = (build.cost() + build.rows() * hashing) / runs;
        Draft joined = draft.then(join, draft.rows() * matches, building + draft.rows() * (hashing + matches));
        for (int clause : build.settled().stream().toArray()) {
            joined = joined.settling(clause);
        }
        return settle(joined, keys);
    }

    private List<Restriction> usable(Draft draft) {
        return restrictions.stream()
                .filter(restriction -> draft.bound().containsAll(restriction.valueUses()))
                .toList();
    }

    private Optional<Draft> lookup(Draft draft, List<Property> columns, List<Restriction> usable) {
        List<Restriction> keys = new ArrayList<>();
        double seeks = 1;
        for (Property column : columns) {
            boolean hasList = keys.stream().anyMatch(Restriction::isMembership);
            Optional<Restriction> key = usable.stream()
                    .filter(each -> each.isOn(column.name()) && each.isEquality() && !(hasList && each.isMembership()))
                    .min(Comparator.comparingDouble(each -> Estimates.length(each.value())));
            if (key.isEmpty()) {
                return Optional.empty();
            }
            keys.add(key.get());
            seeks *= Estimates.length(key.get().value());
        }
        double matches = estimates.rows(type) * Math.min(1, seeks / estimates.distinct(type, columns));
        Operation lookup = new Operation.Lookup(
                variable, columns, keys.stream().map(Restriction::value).toList());
        return Optional.of(settle(draft.thenEach(lookup, matches, seeks * Costs.SEEK, Costs.ROW), keys));
    }

    /** A range may give extra rows, so its clauses stay to be tested. They have had their effect on the estimate. */
    private Optional<Draft> range(Draft draft, Property column, List<Restriction> usable) {
        List<Restriction> bounds = usable.stream()
                .filter(each -> each.isOn(column.name()) && !each.isMembership())
                .toList();
        if (bounds.isEmpty() || !column.type().isComparable()) {
            return Optional.empty();
        }
        double matches = estimates.rows(type);
        for (Restriction bound : bounds) {
            matches *= bound.isEquality()
                    ? 1 / estimates.distinct(bound.subject())
                    : bound.bound().prefix() ? Estimates.TEXT_SHARE : Estimates.RANGE_SHARE;
        }
        Operation range = new Operation.Range(
                variable, column, bounds.stream().map(Restriction::bound).toList());
        Draft found = draft.thenEach(range, matches, Costs.RANGE, Costs.EDGE);
        for (Restriction bound : bounds) {
            found = found.thenEach(new Operation.Filter(bound.predicate()), 1, Costs.ROW, 0)
                    .settling(bound.clause());
        }
        return Optional.of(found);
    }

    private static Draft settle(Draft draft, List<Restriction> keys) {
        Draft settled = draft;
        for (Restriction key : keys) {
            if (!key.isProvedByKey()) {
                settled = settled.thenEach(new Operation.Filter(key.predicate()), 1, Costs.ROW, 0);
            }
            settled = settled.settling(key.clause());
        }
        return settled;
    }
}
