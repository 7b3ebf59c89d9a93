package omnigraph.compiler.query;

import static omnigraph.compiler.error.DiagnosticCode.RANKING_IN_AGGREGATE;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import omnigraph.compiler.error.DiagnosticCode;
import omnigraph.compiler.ir.Expr;
import omnigraph.compiler.ir.Relation.Aggregation;
import omnigraph.compiler.ir.Relation.Aggregation.Function;
import omnigraph.compiler.ir.Slot;
import omnigraph.compiler.ir.Variable;
import omnigraph.compiler.syntax.Term;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;
import org.jspecify.annotations.Nullable;

/** The aggregates of one {@code return} or block. Equal calls share a slot. */
final class Aggregates {
    private final RowChecker rows;
    private final Context context;
    private final DiagnosticCode code;
    private final Map<Application, Aggregation> aggregations = new LinkedHashMap<>();

    private record Application(Function function, @Nullable Expr argument) {}

    Aggregates(RowChecker rows, DiagnosticCode code) {
        this.rows = rows;
        this.context = rows.context;
        this.code = code;
    }

    List<Aggregation> all() {
        return List.copyOf(aggregations.values());
    }

    Slot countRows() {
        return slot(Function.COUNT, null, Scalar.I64);
    }

    Slot add(Builtin function, Term.Call call) {
        if (call.arguments().size() != 1) {
            throw context.error(code, call.at(), "`" + function + "` takes one argument");
        }
        Term term = call.arguments().getFirst();
        if (Builtin.isCall(term, Builtin.Kind.RANKING)) {
            throw context.error(RANKING_IN_AGGREGATE, term.at(), "a ranking cannot be aggregated");
        }
        Variable node = rows.node(term);
        if (node != null) {
            require(function == Builtin.COUNT, function, term, "a node");
            return call.distinct() ? slot(Function.COUNT_DISTINCT, new Expr.Identity(node), Scalar.I64) : countRows();
        }
        Expr argument = rows.check(term);
        ValueType type = argument.type();
        if (function == Builtin.COUNT) {
            require(
                    type != Scalar.BLOB && !(call.distinct() && type instanceof ValueType.VectorOf),
                    function,
                    term,
                    type);
            return slot(call.distinct() ? Function.COUNT_DISTINCT : Function.COUNT, argument, Scalar.I64);
        }
        if (function == Builtin.MIN || function == Builtin.MAX) {
            require(type.isComparable(), function, term, type);
            return slot(function == Builtin.MIN ? Function.MIN : Function.MAX, argument, type);
        }
        require(type instanceof Scalar scalar && scalar.isNumeric(), function, term, type);
        return slot(function == Builtin.SUM ? Function.SUM : Function.AVG, argument, Scalar.F64);
    }

    private Slot slot(Function function, @Nullable Expr argument, ValueType type) {
        boolean counts = function == Function.COUNT || function == Function.COUNT_DISTINCT;
        return aggregations
                .computeIfAbsent(
                        new Application(function, argument),
                        _ -> new Aggregation(function, argument, context.newSlot(type, !counts)))
                .slot();
    }

    private void require(boolean accepted, Builtin function, Term argument, Object found) {
        if (!accepted) {
            throw context.error(code, argument.at(), "`" + function + "` cannot take " + found);
        }
    }
}
