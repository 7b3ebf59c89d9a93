package omnigraph.graph.reference;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import omnigraph.graph.reference.RandomExpressions.Term;
import omnigraph.graph.reference.Schema.Table;
import omnigraph.graph.reference.Type.Scalar;

/** Writes whole reads and mutations that are valid for the data's schema. */
final class RandomQueries {
    /** Lists have no order. {@code named} says whether the item may go without an alias. */
    private record Output(String text, boolean sortable, boolean named) {
        static Output of(Term term) {
            return new Output(term.text(), term.type().isComparable(), true);
        }
    }

    private final Dice dice;
    private final RandomValues values;
    private final Dataset data;

    RandomQueries(Dice dice, RandomValues values, Dataset data) {
        this.dice = dice;
        this.values = values;
        this.data = data;
    }

    Request read(int maxSteps) {
        RandomExpressions expressions = new RandomExpressions(dice, values, data);
        RandomPattern pattern = new RandomPattern(dice, data.schema(), expressions);
        String match = pattern.match(maxSteps);
        boolean aggregated = dice.chance(35);
        boolean distinct = !aggregated && dice.chance(25);
        List<Output> outputs = new ArrayList<>(
                aggregated
                        ? dice.repeat(0, 2, () -> value(pattern, expressions, true))
                        : dice.repeat(1, 4, () -> plain(pattern, expressions, distinct)));
        if (aggregated) {
            outputs.addAll(dice.repeat(1, dice.chance(50) ? 1 : 3, () -> aggregate(pattern, expressions)));
        }

        List<String> items = new ArrayList<>();
        List<String> keys = new ArrayList<>();
        for (Output output : dice.shuffled(outputs.stream().distinct().toList())) {
            String alias = output.named() && dice.chance(50) ? null : "c" + items.size();
            items.add(alias == null ? output.text() : output.text() + " as " + alias);
            if (output.sortable()) {
                keys.add(alias == null || dice.chance(30) ? output.text() : alias);
            }
        }
        if (!aggregated && !distinct) {
            dice.some(pattern.terms(), 2, 2).stream()
                    .map(Output::of)
                    .filter(Output::sortable)
                    .forEach(key -> keys.add(key.text()));
        } else if (keys.size() < items.size()) {
            // Ties would break by a list.
            keys.clear();
        }
        String order = dice.some(keys, 1, 2).stream()
                .map(key -> key + dice.oneOf("", " asc", " desc", " desc"))
                .collect(Collectors.joining(", "));
        return expressions.request("match " + match + "\n  return " + (distinct ? "distinct " : "") + "{ "
                + String.join(", ", items) + " }"
                + (!order.isEmpty() && dice.chance(55) ? " order { " + order + " }" : "")
                + (dice.chance(35) ? " limit " + dice.pick(List.of(0, 1, 1, 2, 3, 5, 10, 40, 1024, 1500)) : ""));
    }

    private Output plain(RandomPattern pattern, RandomExpressions expressions, boolean grouping) {
        if (dice.chance(15)) {
            return new Output(expressions.condition(pattern.terms(), 2), true, false);
        }
        if (dice.chance(3)) {
            return new Output(dice.oneOf("7", "-2.5", "\"é\"", "true", "date(\"2031-03-09\")"), true, false);
        }
        return value(pattern, expressions, grouping);
    }

    /** Rows cannot be grouped by a vector. */
    private Output value(RandomPattern pattern, RandomExpressions expressions, boolean grouping) {
        if (dice.chance(15)) {
            return new Output(dice.pick(pattern.nodes()), true, true);
        }
        Term term = dice.pick(pattern.terms().stream()
                .filter(any -> !grouping || any.type().dimension() == 0)
                .toList());
        if (dice.chance(5)) {
            return new Output(
                    expressions.parameter(values.of(term.type()), term.type()),
                    term.type().isComparable(),
                    true);
        }
        return Output.of(term);
    }

    private Output aggregate(RandomPattern pattern, RandomExpressions expressions) {
        Term aggregate = dice.chance(40)
                ? new Term(dice.pick(pattern.nodes()), Type.of(Scalar.String), List.of(), "")
                        .applying(dice.oneOf("count", "count", "count distinct"))
                : expressions.aggregate(pattern.terms(), true);
        String test = dice.chance(10) ? expressions.comparison() + expressions.constantLike(aggregate) : "";
        return new Output(aggregate.text() + test, true, false);
    }

    Request mutation() {
        RandomExpressions expressions = new RandomExpressions(dice, values, data);
        return expressions.request(String.join("\n  ", dice.repeat(1, 2, () -> statement(expressions))));
    }

    private String statement(RandomExpressions expressions) {
        Table table = dice.pick(data.schema().tables());
        List<Term> terms = Term.allOf("", List.of(table)).stream()
                .filter(term -> !term.field().equals("@type"))
                .toList();
        List<Term> settable = terms.stream()
                .filter(term -> !term.field().startsWith("@") && !table.key().contains(term.field()))
                .filter(term -> table.uniques().stream().noneMatch(fields -> fields.contains(term.field())))
                .toList();
        String where = expressions.condition(terms, 1);
        if (settable.isEmpty() || dice.chance(40)) {
            // Few rows, or later reads would find little.
            Term id = Term.allOf("", List.of(table)).stream()
                    .filter(term -> term.field().equals("@id"))
                    .findFirst()
                    .orElseThrow();
            String ids = RandomValues.literal(
                    dice.repeat(1, 3 + data.all(table.name()).size() / 10, () -> expressions.sample(id)));
            return "delete %s where @id in %s%s"
                    .formatted(table.name(), ids, dice.chance(50) ? "" : " and (" + where + ")");
        }
        String fields = dice.some(settable, 1, 2).stream()
                .map(term -> term.field() + ": " + expressions.parameter(values.of(term.type()), term.type()))
                .collect(Collectors.joining(", "));
        return "update %s set { %s } where %s".formatted(table.name(), fields, where);
    }
}
