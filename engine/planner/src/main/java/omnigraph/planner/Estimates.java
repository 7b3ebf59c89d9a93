package omnigraph.planner;

import java.util.List;
import java.util.Objects;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.ir.Expr;
import omnigraph.compiler.ir.Ranking;
import omnigraph.compiler.ir.Relation.Traversal;
import omnigraph.compiler.ir.Slot;
import omnigraph.compiler.ir.Variable;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;

/** Guesses how many rows things give, taking values to be evenly spread and conditions to be independent. */
final class Estimates {
    static final double UNKNOWN_SHARE = 0.5;
    static final double RANGE_SHARE = 0.25;
    static final double TEXT_SHARE = 0.05;

    private static final double NULL_SHARE = 0.1;
    private static final double MIN_DISTINCT = 10;
    private static final double LIST_PARAMETER_LENGTH = 10;
    /** Longer paths are taken to add nothing. */
    private static final int MAX_HOPS = 16;

    private final Statistics statistics;

    Estimates(Statistics statistics) {
        this.statistics = statistics;
    }

    double rows(Variable variable) {
        return variable.types().stream().mapToDouble(this::rows).sum();
    }

    /** At least 1, so that an empty table does not make all plans look free. */
    double rows(EntityType type) {
        return Math.max(1, statistics.rows(type));
    }

    /** The edges at an average node at the traversal's near end. */
    double degree(Traversal path) {
        return path.steps().stream().mapToDouble(step -> rows(step.type())).sum() / rows(path.from());
    }

    /** The rows that the traversal gives for one such node. */
    double fanOut(Traversal path) {
        return path.edge() != null
                ? degree(path)
                : Math.max(
                        reached(path, path.maxHops()) - reached(path, path.minHops() - 1), Math.min(1, degree(path)));
    }

    /** The nodes within so many hops of it. */
    double reached(Traversal path, int hops) {
        double degree = degree(path);
        double sum = 0;
        for (int hop = 1; hop <= Math.min(hops, MAX_HOPS); hop++) {
            sum += Math.pow(degree, hop);
        }
        return Math.min(sum, rows(path.to()));
    }

    /** The share of rows for which the predicate is true. */
    double selectivity(Expr predicate) {
        return switch (predicate) {
            case Expr.Compare(var operator, var left, var right) ->
                switch (operator) {
                    case EQUAL -> 1 / Math.max(distinct(left), distinct(right));
                    case NOT_EQUAL -> 1 - 1 / Math.max(2, Math.max(distinct(left), distinct(right)));
                    case LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL -> RANGE_SHARE;
                };
            case Expr.Member(var element, var list) ->
                list instanceof Expr.Field ? TEXT_SHARE : Math.min(1, length(list) / distinct(element));
            case Expr.Contains _, Expr.StartsWith _, Expr.TextMatch _ -> TEXT_SHARE;
            case Expr.IsNull _ -> NULL_SHARE;
            case Expr.Not(var operand) -> Math.max(TEXT_SHARE, 1 - selectivity(operand));
            case Expr.And(var operands) ->
                operands.stream().mapToDouble(this::selectivity).reduce(1, (all, next) -> all * next);
            case Expr.Or(var operands) ->
                operands.stream().mapToDouble(this::selectivity).reduce(0, (any, next) -> any + next - any * next);
            case Expr.Literal _,
                    Expr.Parameter _,
                    Expr.Now _,
                    Expr.Field _,
                    Expr.TypeName _,
                    Expr.Identity _,
                    Expr.Convert _,
                    Slot _ -> UNKNOWN_SHARE;
        };
    }

    /** How many of so many nodes the ranking keeps. */
    static double kept(Ranking ranking, double nodes) {
        return switch (ranking) {
            case Ranking.Nearest nearest -> Math.min(nodes, (double) nearest.window());
            case Ranking.Bm25 _ -> nodes * TEXT_SHARE;
            case Ranking.Fusion(var first, var second, var _) ->
                Math.min(nodes, kept(first, nodes) + kept(second, nodes));
        };
    }

    /** How many keys a lookup by this value tries. */
    static double length(Expr value) {
        if (value instanceof Expr.Literal(List<?> list, var _)) {
            return list.size();
        }
        return value.type() instanceof ValueType.ListOf ? LIST_PARAMETER_LENGTH : 1;
    }

    double distinct(Expr value) {
        return switch (value) {
            case Expr.Literal _, Expr.Parameter _, Expr.Now _ -> 1;
            case Expr.Field field ->
                field.variable().types().stream()
                        .mapToDouble(type -> distinct(type, List.of(Objects.requireNonNull(type.column(field.name())))))
                        .sum();
            case Expr.TypeName(var variable) -> variable.types().size();
            case Expr.Identity(var variable) -> rows(variable);
            case Expr.Convert(var operand, var _) -> distinct(operand);
            case Expr.Predicate _ -> 2;
            case Slot _ -> MIN_DISTINCT;
        };
    }

    double distinct(EntityType type, List<Property> columns) {
        double rows = rows(type);
        if (Indexes.isUnique(type, columns)) {
            return rows;
        }
        double guess =
                columns.stream().mapToDouble(column -> guess(type, column)).reduce(1, (all, next) -> all * next);
        boolean indexed = type.constraints().indexes().contains(columns)
                && columns.stream().allMatch(column -> column.type().isComparable());
        return Math.clamp(indexed ? statistics.distinctKeys(type, columns).orElse(guess) : guess, 1, rows);
    }

    private double guess(EntityType type, Property column) {
        if (column.type() instanceof ValueType.EnumOf(var values)) {
            return values.size();
        }
        if (type instanceof EntityType.EdgeType edge && column.isSystem()) {
            return rows(column.equals(Property.SOURCE) ? edge.source() : edge.target());
        }
        return column.type() == Scalar.BOOL ? 2 : Math.max(MIN_DISTINCT, Math.sqrt(rows(type)));
    }
}
