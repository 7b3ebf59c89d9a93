package omnigraph.planner;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.ir.Expr;
import omnigraph.compiler.ir.Ranking;
import omnigraph.compiler.ir.Relation.Aggregation;
import omnigraph.compiler.ir.Relation.SortKey;
import omnigraph.compiler.ir.Relation.Traversal;
import omnigraph.compiler.ir.Slot;
import omnigraph.compiler.ir.Variable;
import omnigraph.compiler.type.Floats;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.Temporals;
import omnigraph.compiler.type.ValueType;
import omnigraph.compiler.type.Values;

/** Writes parts of the IR much as a query would. */
final class Spelling {
    private static final int MAX_LIST_ELEMENTS = 8;

    private Spelling() {}

    static <T> String list(List<T> items, Function<T, String> spell) {
        return items.stream().map(spell).collect(joining(", "));
    }

    static String typed(Variable variable) {
        return variable + ": " + variable.types().stream().map(EntityType::name).collect(joining("|"));
    }

    static String of(Traversal path) {
        String steps = path.steps().stream()
                .map(step -> step.forward()
                        ? step.type().name() + "->"
                        : "<-" + step.type().name())
                .collect(joining("|"));
        String max = path.maxHops() == Traversal.UNBOUNDED ? "" : String.valueOf(path.maxHops());
        String bounds = path.maxHops() == 1 ? "" : "{" + path.minHops() + "," + max + "}";
        return path.from() + " " + (path.edge() == null ? "" : path.edge() + ":") + steps + bounds + " " + path.to();
    }

    static String of(Aggregation aggregation) {
        Expr argument = aggregation.argument();
        return "%s = %s(%s)"
                .formatted(
                        of(aggregation.slot()), lower(aggregation.function()), argument == null ? "*" : of(argument));
    }

    static String of(Ranking ranking, Slot score, long nodes) {
        return (nodes == Choice.ALL ? "by " : nodes + " by ") + of(score) + " = " + of(ranking);
    }

    private static String of(Ranking ranking) {
        return switch (ranking) {
            case Ranking.Nearest(var field, var query, var _) -> call("nearest", of(field), of(query));
            case Ranking.Bm25(var field, var query) -> call("bm25", of(field), of(query));
            case Ranking.Fusion(var first, var second, var k) -> call("rrf", of(first), of(second), of(k));
        };
    }

    private static String call(String function, String... arguments) {
        return function + "(" + String.join(", ", arguments) + ")";
    }

    static String of(SortKey key) {
        return of(key.value()) + (key.descending() ? " desc" : "");
    }

    static String lower(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    static String of(Expr expression) {
        return switch (expression) {
            case Slot slot -> "#" + slot.id();
            case Expr.Literal(var value, var type) -> literal(value, type);
            case Expr.Parameter parameter -> "$" + parameter.name();
            case Expr.Now _ -> "now()";
            case Expr.Field field -> field.variable() + "." + field.name();
            case Expr.TypeName(var variable) -> variable + ".@type";
            case Expr.Identity(var variable) -> variable.toString();
            case Expr.Convert(var operand, var type) -> type + "(" + of(operand) + ")";
            case Expr.Compare(var operator, var left, var right) -> infix(of(operator), List.of(left, right));
            case Expr.Member(var element, var list) -> infix("in", List.of(element, list));
            case Expr.Contains(var text, var part) -> infix("contains", List.of(text, part));
            case Expr.StartsWith(var text, var prefix) -> infix("starts_with", List.of(text, prefix));
            case Expr.IsNull(var operand) -> operand(operand) + " is null";
            case Expr.Not(var operand) -> "not " + operand(operand);
            case Expr.And(var operands) -> infix("and", operands);
            case Expr.Or(var operands) -> infix("or", operands);
            case Expr.TextMatch(var field, var query, Expr.Literal(Long edits, var _))
            when edits == 0 -> call("search", of(field), of(query));
            case Expr.TextMatch(var field, var query, var edits) -> call("fuzzy", of(field), of(query), of(edits));
        };
    }

    static String of(Expr.Comparison operator) {
        return switch (operator) {
            case EQUAL -> "=";
            case NOT_EQUAL -> "!=";
            case LESS -> "<";
            case LESS_OR_EQUAL -> "<=";
            case GREATER -> ">";
            case GREATER_OR_EQUAL -> ">=";
        };
    }

    private static String infix(String operator, List<Expr> operands) {
        return operands.stream().map(Spelling::operand).collect(joining(" " + operator + " "));
    }

    private static String operand(Expr operand) {
        return operand instanceof Expr.Predicate ? "(" + of(operand) + ")" : of(operand);
    }

    private static String literal(Object value, ValueType type) {
        if (type instanceof ValueType.ListOf(var element)) {
            List<?> all = (List<?>) value;
            List<?> shown = all.subList(0, Math.min(all.size(), MAX_LIST_ELEMENTS));
            return "[" + list(shown, each -> literal(each, element)) + (shown.size() < all.size() ? ", ...]" : "]");
        }
        if (!(type instanceof Scalar scalar)) {
            return Values.describe(value);
        }
        return switch (scalar) {
            case STRING, BOOL, I32, I64, U32, BLOB -> Values.describe(value);
            case U64 -> Long.toUnsignedString((Long) value);
            case F32, F64 -> Floats.format((Double) value, scalar);
            case DATE -> "date(\"" + Temporals.formatDate((Long) value) + "\")";
            case DATE_TIME -> "datetime(\"" + Temporals.formatDateTime((Long) value) + "\")";
        };
    }
}
