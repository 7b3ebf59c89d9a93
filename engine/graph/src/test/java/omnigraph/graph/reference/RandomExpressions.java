package omnigraph.graph.reference;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import omnigraph.graph.reference.Schema.Table;
import omnigraph.graph.reference.Type.Scalar;

/** Writes the well-typed expressions of one query, and gathers the parameters that they use. */
final class RandomExpressions {
    /** An expression that reads {@code field} of the entities of {@code tables}. */
    record Term(String text, Type type, List<Table> tables, String field) {

        /** The meta-fields, and the properties that all of the tables share. */
        static List<Term> allOf(String prefix, List<Table> tables) {
            Table first = tables.getFirst();
            Map<String, Type> fields = new LinkedHashMap<>(first.properties());
            fields.keySet()
                    .removeIf(name -> !tables.stream()
                            .allMatch(table -> table.properties().containsKey(name)));
            fields.values().removeIf(type -> type.scalar() == Scalar.Blob);
            for (String meta : first.isEdge() ? List.of("@id", "@src", "@dst", "@type") : List.of("@id")) {
                fields.put(meta, Type.of(Scalar.String));
            }
            return fields.entrySet().stream()
                    .map(field -> new Term(prefix + field.getKey(), field.getValue(), tables, field.getKey()))
                    .toList();
        }

        Term applying(String function) {
            Type result = switch (function) {
                case "count", "count distinct" -> Type.of(Scalar.I64);
                case "sum", "avg" -> Type.of(Scalar.F64);
                default -> type;
            };
            String call = function.equals("count distinct") ? "count(distinct " : function + "(";
            return new Term(call + text + ")", result, result.equals(type) ? tables : List.of(), field);
        }
    }

    private final Dice dice;
    private final RandomValues values;
    private final Dataset data;
    private final List<String> declarations = new ArrayList<>();
    private final Map<String, Object> arguments = new LinkedHashMap<>();

    RandomExpressions(Dice dice, RandomValues values, Dataset data) {
        this.dice = dice;
        this.values = values;
        this.data = data;
    }

    Request request(String body) {
        return Request.of("query q(%s) {\n  %s\n}".formatted(String.join(", ", declarations), body), arguments);
    }

    String condition(List<Term> terms, int depth) {
        return switch (depth == 0 ? 0 : dice.between(0, 6)) {
            case 1 -> "(" + condition(terms, depth - 1) + " or " + condition(terms, depth - 1) + ")";
            case 2 -> condition(terms, depth - 1) + dice.oneOf(" and ", " or ") + condition(terms, depth - 1);
            case 3 -> "not (" + condition(terms, depth - 1) + ")";
            default -> test(dice.pick(terms), terms);
        };
    }

    private String test(Term term, List<Term> terms) {
        Type type = term.type();
        String text = term.text();
        if (type.dimension() > 0 || dice.chance(8)) {
            return text + dice.oneOf(" is null", " is not null");
        }
        if (type.list()) {
            return text + " contains " + dice.pick(List.of(other(term, terms), constantLike(term)));
        }
        if (type.scalar() == Scalar.Bool && dice.chance(40)) {
            return text;
        }
        if (type.scalar() == Scalar.String && dice.chance(30)) {
            String sample = (String) sample(term);
            String prefix = sample.substring(
                    0, sample.offsetByCodePoints(0, dice.between(0, sample.codePointCount(0, sample.length()))));
            String part = dice.chance(15) ? other(term, terms) : constant(prefix, type);
            return text + dice.oneOf(" contains ", " starts_with ") + part;
        }
        if (dice.chance(15)) {
            Term members = dice.chance(70) ? term : comparableWith(term);
            return text + " in "
                    + constant(
                            dice.repeat(0, 4, () -> sample(members)),
                            members.type().asList());
        }
        String operand = dice.chance(25) ? other(term, terms) : constantLike(term);
        return dice.chance(80) ? text + comparison() + operand : operand + comparison() + text;
    }

    String comparison() {
        return dice.oneOf(" = ", " = ", " != ", " < ", " <= ", " > ", " >= ");
    }

    /** An equality between two sets of terms, if any two have matching types. */
    List<String> join(List<Term> left, List<Term> right) {
        return dice.shuffled(left).stream()
                .filter(term -> term.type().isComparable())
                .flatMap(term -> dice.shuffled(right).stream()
                        .filter(matches(term))
                        .map(other -> term.text() + " = " + other.text()))
                .limit(1)
                .toList();
    }

    private String other(Term term, List<Term> terms) {
        List<Term> candidates = terms.stream().filter(matches(term)).toList();
        return candidates.isEmpty() ? constantLike(term) : dice.pick(candidates).text();
    }

    private static Predicate<Term> matches(Term term) {
        return other -> !other.type().list()
                && (other.type().scalar() == term.type().scalar()
                        || (other.type().isNumber() && term.type().isNumber()));
    }

    /** An aggregate of one of the terms. */
    Term aggregate(List<Term> terms, boolean mayBeDistinct) {
        List<Term> scalars =
                terms.stream().filter(term -> term.type().isComparable()).toList();
        Term term = dice.pick(scalars);
        List<String> functions = new ArrayList<>(List.of("count", "min", "max"));
        functions.addAll(mayBeDistinct ? List.of("count distinct") : List.of());
        functions.addAll(term.type().isNumber() ? List.of("sum", "sum", "avg", "avg") : List.of());
        return term.applying(dice.pick(functions));
    }

    /** A constant that can be compared with the term, or with its elements. */
    String constantLike(Term term) {
        if (term.type().scalar() == Scalar.DateTime && dice.chance(5)) {
            return "now()";
        }
        Term like = dice.chance(70) ? term : comparableWith(term);
        return constant(sample(like), Type.of(like.type().scalar()));
    }

    private Term comparableWith(Term term) {
        Scalar scalar = term.type().scalar();
        return new Term(
                "", Type.of(Scalar.NUMBERS.contains(scalar) ? dice.pick(Scalar.NUMBERS) : scalar), List.of(), "");
    }

    /** A value of the term, or an element of one, usually taken from the data so that equalities hold. */
    Object sample(Term term) {
        List<Entity> entities = term.tables().isEmpty()
                ? List.of()
                : data.all(dice.pick(term.tables()).name());
        Object stored = entities.isEmpty() || dice.chance(15)
                ? null
                : dice.pick(entities).get(term.field());
        if (stored instanceof List<?> list) {
            stored = list.isEmpty() ? null : dice.pick(list);
        }
        Type element = new Type(term.type().scalar(), false, false, term.type().choices(), 0);
        return Objects.requireNonNullElseGet(stored, () -> values.of(element));
    }

    /** The value as a literal or a parameter, or now and then a null parameter. */
    private String constant(Object value, Type type) {
        return dice.chance(3) ? parameter(null, type) : exactly(value, type);
    }

    String exactly(Object value, Type type) {
        return RandomValues.hasLiteral(value) && dice.chance(60) ? RandomValues.literal(value) : parameter(value, type);
    }

    String parameter(Object value, Type type) {
        String name = "arg" + declarations.size();
        boolean nullable = value == null || (type.nullable() && dice.chance(50));
        declarations.add(
                "$" + name + ": " + new Type(type.scalar(), type.list(), nullable, List.of(), type.dimension()));
        if (value != null || dice.chance(50)) {
            arguments.put(name, RandomValues.json(value));
        }
        return "$" + name;
    }
}
