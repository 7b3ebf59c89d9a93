package omnigraph.graph.exec;

import omnigraph.compiler.ir.Expr;
import omnigraph.compiler.type.Values;
import omnigraph.graph.table.Tables;
import omnigraph.planner.Bindings;
import org.jspecify.annotations.Nullable;

/** Evaluates expressions that name no variable. */
public final class Constants {
    private static final Tables NO_TABLES = (type, _) -> {
        throw new IllegalArgumentException("a constant cannot read " + type.name());
    };

    private Constants() {}

    /** A stored value of the expression's type, or null. {@code now} is in milliseconds since the epoch. */
    public static @Nullable Object evaluate(Expr expression, @Nullable Object[] parameters, long now) {
        if (expression instanceof Expr.Parameter parameter) {
            return parameters[parameter.index()];
        }
        if (expression instanceof Expr.Literal literal) {
            return literal.value();
        }
        if (expression instanceof Expr.Now) {
            return now;
        }
        if (expression instanceof Expr.Convert(var operand, var type)) {
            Object value = evaluate(operand, parameters, now);
            return value == null ? null : Values.convert(value, operand.type(), type);
        }
        Execution execution = new Execution(NO_TABLES, parameters, now, QueryControl.defaults());
        execution.resume();
        Batch oneRow = new Batch(new Layout(Bindings.NONE));
        oneRow.resize(1);
        return Evaluators.value(expression).create(execution).evaluate(oneRow).get(0);
    }
}
