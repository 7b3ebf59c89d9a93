package omnigraph.compiler.ir;

import java.util.List;

/** What every expression can be asked. */
public final class Expressions {
    private Expressions() {}

    /** The expressions directly inside {@code expr}. */
    public static List<Expr> operands(Expr expr) {
        return switch (expr) {
            case Slot _, Expr.Literal _, Expr.Parameter _, Expr.Now _, Expr.Field _, Expr.TypeName _, Expr.Identity _ ->
                List.of();
            case Expr.Convert(var operand, var _) -> List.of(operand);
            case Expr.Compare(var _, var left, var right) -> List.of(left, right);
            case Expr.Member(var element, var list) -> List.of(element, list);
            case Expr.Contains(var text, var part) -> List.of(text, part);
            case Expr.StartsWith(var text, var prefix) -> List.of(text, prefix);
            case Expr.IsNull(var operand) -> List.of(operand);
            case Expr.Not(var operand) -> List.of(operand);
            case Expr.And(var operands) -> operands;
            case Expr.Or(var operands) -> operands;
            case Expr.TextMatch(var field, var query, var edits) -> List.of(field, query, edits);
        };
    }

    /** Whether some row or parameter can make {@code expr} null. */
    public static boolean isNullable(Expr expr) {
        return switch (expr) {
            case Slot slot -> slot.nullable();
            case Expr.Parameter parameter -> parameter.nullable();
            case Expr.Field field -> field.nullable();
            case Expr.Literal _, Expr.Now _, Expr.TypeName _, Expr.Identity _, Expr.IsNull _, Expr.TextMatch _ -> false;
            case Expr.Convert _, Expr.Predicate _ -> operands(expr).stream().anyMatch(Expressions::isNullable);
        };
    }
}
