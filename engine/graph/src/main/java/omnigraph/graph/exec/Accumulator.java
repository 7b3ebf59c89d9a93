package omnigraph.graph.exec;

import omnigraph.compiler.ir.Expr;
import omnigraph.compiler.ir.Relation.Aggregation;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;
import omnigraph.graph.index.ValueOrder;
import omnigraph.storage.column.Column;

/** Computes one aggregate for every group. It is used once. */
interface Accumulator {
    /** Makes room for the groups numbered below {@code groups}. */
    void reserve(int groups);

    /** Adds each row to its group, unless its value is null. */
    void add(Batch batch, View values, int[] groups);

    /** Appends the aggregate of a group. */
    void finish(int group, Column out);

    long bytes();

    /** What the aggregation's accumulator is to be given. */
    static Expr input(Aggregation aggregation) {
        Expr argument = aggregation.argument();
        if (argument == null) {
            return new Expr.Literal(true, Scalar.BOOL);
        }
        boolean converts = aggregation.function() == Aggregation.Function.AVG && argument.type() != Scalar.F64;
        return converts ? new Expr.Convert(argument, Scalar.F64) : argument;
    }

    static Accumulator of(Aggregation aggregation) {
        Expr argument = aggregation.argument();
        ValueType type = argument == null ? Scalar.BOOL : argument.type();
        return switch (aggregation.function()) {
            case COUNT -> new Counting.All();
            case COUNT_DISTINCT -> new Counting.Distinct();
            case SUM -> ((Scalar) type).isFloat() ? new Sums.OfFloats(false) : new Sums.OfIntegers(type == Scalar.U64);
            case AVG -> new Sums.OfFloats(true);
            case MIN -> Extremes.of(ValueOrder.of(type, type), false);
            case MAX -> Extremes.of(ValueOrder.of(type, type), true);
        };
    }
}
