package omnigraph.graph.reference;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import omnigraph.graph.reference.Syntax.Aggregate;
import omnigraph.graph.reference.Syntax.Call;
import omnigraph.graph.reference.Syntax.Expr;
import omnigraph.graph.reference.Syntax.Field;
import omnigraph.graph.reference.Syntax.Item;
import omnigraph.graph.reference.Syntax.Read;
import omnigraph.graph.reference.Syntax.SortKey;
import omnigraph.graph.reference.Syntax.Variable;

/** What the reference says a read returns: all of its rows before the limit, in the form of {@link Json}. */
record Answer(List<String> columns, List<Map<String, Object>> rows, boolean ordered, int limit) {

    static Answer of(Read read, JsonNode arguments, Dataset data) {
        Expressions expressions = new Expressions(read, arguments);
        List<Map<String, Entity>> matches = new Matcher(data, expressions).match(read.match(), Map.of());
        List<Expr> keys = read.items().stream()
                .map(Item::expr)
                .filter(expr -> Expressions.parts(expr).noneMatch(Aggregate.class::isInstance))
                .toList();
        boolean grouped = read.distinct() || keys.size() < read.items().size();

        List<SortKey> written =
                read.order().stream().map(key -> resolved(key, read)).toList();
        if (!written.isEmpty() && written.getFirst().expr() instanceof Call ranking && Rankings.isRanking(ranking)) {
            matches = ranked(matches, ranking, grouped, new Rankings(data, expressions, read.limit()));
            Stream<SortKey> byScore =
                    Stream.of(new SortKey(ranking, !ranking.operator().equals("nearest")));
            written = Stream.concat(
                            grouped ? Stream.empty() : byScore, written.stream().skip(1))
                    .toList();
        }

        // Each group becomes a row of the result.
        List<List<Map<String, Entity>>> groups = new ArrayList<>(
                grouped
                        ? group(matches, keys, expressions)
                        : matches.stream().map(List::of).toList());
        if (!written.isEmpty() && !matches.isEmpty()) {
            List<SortKey> order = new ArrayList<>(written);
            if (grouped) {
                keys.forEach(key -> order.add(new SortKey(key, false)));
            } else {
                new TreeSet<>(matches.getFirst().keySet())
                        .forEach(name -> order.add(new SortKey(new Variable(name), false)));
            }
            groups.sort(order.stream()
                    .map(key -> comparator(key, expressions))
                    .reduce(Comparator::thenComparing)
                    .orElseThrow());
        }
        return new Answer(
                read.items().stream().map(Item::column).toList(),
                groups.stream().map(group -> project(group, read, expressions)).toList(),
                !written.isEmpty(),
                read.limit());
    }

    private static List<List<Map<String, Entity>>> group(
            List<Map<String, Entity>> matches, List<Expr> keys, Expressions expressions) {
        if (keys.isEmpty()) {
            return List.of(matches);
        }
        Map<Object, List<Map<String, Entity>>> groups = new LinkedHashMap<>();
        for (Map<String, Entity> match : matches) {
            List<Object> values = keys.stream()
                    .map(key -> expressions.value(key, List.of(match)))
                    .toList();
            groups.computeIfAbsent(Values.groupKey(values), _ -> new ArrayList<>())
                    .add(match);
        }
        return List.copyOf(groups.values());
    }

    /** The matches that the ranking selects. Of rows that it also orders, the limit takes care. */
    private static List<Map<String, Entity>> ranked(
            List<Map<String, Entity>> matches, Call ranking, boolean grouped, Rankings rankings) {
        String variable = Rankings.variable(ranking);
        Set<Entity> nodes = matches.stream().map(match -> match.get(variable)).collect(Collectors.toSet());
        Map<Entity, Number> scores = rankings.expressions().scores;
        scores.putAll(rankings.scores(ranking, nodes));
        Set<Entity> selected = grouped ? Set.copyOf(rankings.kept(ranking, nodes)) : scores.keySet();
        return matches.stream()
                .filter(match -> selected.contains(match.get(variable)))
                .toList();
    }

    private static SortKey resolved(SortKey key, Read read) {
        Expr expr = read.items().stream()
                .filter(item -> key.expr().equals(new Field(Field.BARE, item.column())))
                .map(Item::expr)
                .findFirst()
                .orElse(key.expr());
        return new SortKey(expr, key.descending());
    }

    private static Comparator<List<Map<String, Entity>>> comparator(SortKey key, Expressions expressions) {
        Comparator<List<Map<String, Entity>>> ascending =
                Comparator.comparing(group -> expressions.value(key.expr(), group), Values::compare);
        return key.descending() ? ascending.reversed() : ascending;
    }

    private static Map<String, Object> project(List<Map<String, Entity>> group, Read read, Expressions expressions) {
        Map<String, Object> row = new LinkedHashMap<>();
        for (Item item : read.items()) {
            Object value = expressions.value(item.expr(), group);
            if (value != null) {
                row.put(item.column(), Json.expected(value));
            }
        }
        return row;
    }

    /** Why these rows are not an allowed result, if they are not. */
    Optional<String> objection(List<?> actual) {
        int size = Math.min(limit, rows.size());
        if (actual.size() != size) {
            return Optional.of("expected %d rows but got %d".formatted(size, actual.size()));
        }
        Map<Object, Integer> unused = new HashMap<>();
        rows.forEach(row -> unused.merge(row, 1, Integer::sum));
        for (int i = 0; i < size; i++) {
            if (ordered && !rows.get(i).equals(actual.get(i))) {
                return Optional.of("row %d should be %s but is %s".formatted(i, rows.get(i), actual.get(i)));
            }
            if (unused.merge(actual.get(i), -1, Integer::sum) < 0) {
                return Optional.of("row %d is one too many of %s".formatted(i, actual.get(i)));
            }
        }
        return Optional.empty();
    }
}
