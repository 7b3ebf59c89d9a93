package omnigraph.graph.reference;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import omnigraph.graph.reference.Syntax.Aggregate;
import omnigraph.graph.reference.Syntax.Call;
import omnigraph.graph.reference.Syntax.Expr;
import omnigraph.graph.reference.Syntax.Field;
import omnigraph.graph.reference.Syntax.Literal;
import omnigraph.graph.reference.Syntax.Parameter;
import omnigraph.graph.reference.Syntax.Query;
import omnigraph.graph.reference.Syntax.Variable;

/**
 * Evaluates expressions over a group of rows, where a row gives each variable an entity. An aggregate reads all of the
 * group, and anything else its first row.
 */
final class Expressions {
    private final Map<String, Object> parameters = new HashMap<>();

    /** What a ranking gave each node. */
    final Map<Entity, Number> scores = new HashMap<>();

    Expressions(Query query, JsonNode arguments) {
        query.parameters()
                .forEach((name, type) -> parameters.put(name, Values.read(arguments.get(name.substring(1)), type)));
    }

    /** The expression and all that it is made of. */
    static Stream<Expr> parts(Expr expr) {
        List<Expr> operands = switch (expr) {
            case Call call -> call.operands();
            case Aggregate aggregate -> List.of(aggregate.argument());
            case Literal _, Parameter _, Variable _, Field _ -> List.of();
        };
        return Stream.concat(Stream.of(expr), operands.stream().flatMap(Expressions::parts));
    }

    boolean holds(Expr condition, List<Map<String, Entity>> group) {
        return Objects.equals(value(condition, group), true);
    }

    Object value(Expr expr, List<Map<String, Entity>> group) {
        return switch (expr) {
            case Literal(Object value) -> value;
            case Parameter(String name) -> parameters.get(name);
            case Variable(String name) -> group.getFirst().get(name);
            case Field(String variable, String name) ->
                group.getFirst().get(variable).get(name);
            case Call call
            when Rankings.isRanking(call) -> scores.get(group.getFirst().get(Rankings.variable(call)));
            case Call call ->
                call(
                        call,
                        call.operands().stream()
                                .map(operand -> value(operand, group))
                                .toList());
            case Aggregate aggregate -> aggregate(aggregate, group);
        };
    }

    private static Object call(Call call, List<Object> operands) {
        boolean unknown = operands.stream().anyMatch(Objects::isNull);
        return switch (call.operator()) {
            case "now" -> Instant.now();
            case "search", "match_text" -> Words.match(operands.get(0), operands.get(1), 0);
            case "fuzzy" ->
                Words.match(operands.get(0), operands.get(1), operands.size() == 2 ? 2 : (Long) operands.get(2));
            case "is null" -> unknown;
            case "not" -> unknown ? null : operands.contains(false);
            case "and" -> operands.contains(false) ? Boolean.FALSE : unknown ? null : Boolean.TRUE;
            case "or" -> operands.contains(true) ? Boolean.TRUE : unknown ? null : Boolean.FALSE;
            default -> unknown ? null : test(call, operands.getFirst(), operands.getLast());
        };
    }

    private static boolean test(Call call, Object left, Object right) {
        return switch (call.operator()) {
            case "=" -> compare(call, left, right) == 0;
            case "!=" -> compare(call, left, right) != 0;
            case "<" -> compare(call, left, right) < 0;
            case "<=" -> compare(call, left, right) <= 0;
            case ">" -> compare(call, left, right) > 0;
            case ">=" -> compare(call, left, right) >= 0;
            case "in" -> ((List<?>) right).stream().anyMatch(member -> compare(call, left, member) == 0);
            case "contains" ->
                left instanceof List<?> list
                        ? list.stream().anyMatch(member -> compare(call, member, right) == 0)
                        : ((String) left).contains((String) right);
            case "starts_with" -> ((String) left).startsWith((String) right);
            default -> throw new IllegalArgumentException(call.operator());
        };
    }

    private static int compare(Call call, Object left, Object right) {
        return Values.compare(
                call.operands().getFirst() instanceof Literal ? Values.literalBeside(left, right) : left,
                call.operands().getLast() instanceof Literal ? Values.literalBeside(right, left) : right);
    }

    private Object aggregate(Aggregate aggregate, List<Map<String, Entity>> group) {
        List<Object> inputs = group.stream()
                .map(row -> value(aggregate.argument(), List.of(row)))
                .filter(Objects::nonNull)
                .toList();
        if (aggregate.function().equals("count")) {
            return aggregate.distinct()
                    ? inputs.stream().map(Values::groupKey).distinct().count()
                    : inputs.size();
        }
        if (inputs.isEmpty()) {
            return null;
        }
        return switch (aggregate.function()) {
            case "min" -> inputs.stream().min(Values::compare).orElseThrow();
            case "max" -> inputs.stream().max(Values::compare).orElseThrow();
            case "sum" ->
                Values.isInteger(inputs.getFirst()) ? sum(inputs.stream()).doubleValue() : floatSum(inputs);
            case "avg" -> floatSum(inputs) / inputs.size();
            default -> throw new IllegalArgumentException(aggregate.function());
        };
    }

    private static BigDecimal sum(Stream<?> numbers) {
        return numbers.map(Values::exact).reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    /** Floats may be added in any order, so there is one answer only if no sum but the last can round. */
    private static double floatSum(List<Object> inputs) {
        List<Double> terms =
                inputs.stream().map(input -> ((Number) input).doubleValue()).toList();
        double magnitude = terms.stream().mapToDouble(Math::abs).sum();
        double grain = 2 * Math.ulp(magnitude);
        if (Double.isInfinite(magnitude) || (terms.size() > 2 && terms.stream().anyMatch(term -> term % grain != 0))) {
            throw new NoVerdict("a sum depends on the order of its terms");
        }
        return sum(terms.stream()).doubleValue();
    }
}
