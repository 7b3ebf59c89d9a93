package omnigraph.graph.reference;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import omnigraph.graph.reference.Syntax.Call;
import omnigraph.graph.reference.Syntax.Expr;
import omnigraph.graph.reference.Syntax.Field;

/** Scores every node that a match gives, one by one. */
record Rankings(Dataset data, Expressions expressions, int limit) {

    static boolean isRanking(Expr expr) {
        return expr instanceof Call call && call.operator().matches("nearest|bm25|rrf");
    }

    static String variable(Call ranking) {
        return ranking.operands().getFirst() instanceof Call arm
                ? variable(arm)
                : field(ranking).variable();
    }

    /** Of all the nodes that have one. */
    Map<Entity, Number> scores(Call ranking, Collection<Entity> nodes) {
        Map<Entity, Number> scores = new HashMap<>();
        switch (ranking.operator()) {
            case "nearest" -> nodes.forEach(node -> scores.put(node, distance(ranking, node)));
            case "bm25" ->
                nodes.stream()
                        .findAny()
                        .ifPresent(any -> bm25(ranking, any.table().name(), nodes, scores));
            default -> {
                long k = ranking.operands().size() == 2 ? 60 : (Long) argument(ranking, 2);
                for (Expr arm : ranking.operands().subList(0, 2)) {
                    List<Entity> kept = kept((Call) arm, nodes);
                    for (int i = 0; i < kept.size(); i++) {
                        scores.merge(kept.get(i), 1.0 / (k + i + 1), (a, b) -> a.doubleValue() + b.doubleValue());
                    }
                }
            }
        }
        scores.values().removeIf(Objects::isNull);
        return scores;
    }

    /** The nodes that it selects, best first. */
    List<Entity> kept(Call ranking, Collection<Entity> nodes) {
        Map<Entity, Number> scores = scores(ranking, nodes);
        boolean isNearest = ranking.operator().equals("nearest");
        return scores.keySet().stream()
                .sorted(Comparator.<Entity>comparingDouble(
                                node -> (isNearest ? 1 : -1) * scores.get(node).doubleValue())
                        .thenComparing(Entity::id, Values::compare))
                .limit(isNearest ? limit : Long.MAX_VALUE)
                .toList();
    }

    private Float distance(Call ranking, Entity node) {
        if (!(node.get(field(ranking).name()) instanceof List<?> stored)) {
            return null;
        }
        Object argument = argument(ranking, 1);
        List<?> query = argument instanceof String text ? Subject.embed(text, stored.size()) : (List<?>) argument;
        double sum = 0;
        for (int i = 0; i < stored.size(); i++) {
            sum += Math.pow((double) ((Number) stored.get(i)).floatValue() - ((Number) query.get(i)).floatValue(), 2);
        }
        return (float) sum;
    }

    /** Each term's share is rounded to an F32, and so is their sum. */
    private void bm25(Call ranking, String table, Collection<Entity> nodes, Map<Entity, Number> scores) {
        String property = field(ranking).name();
        List<List<String>> all = data.all(table).stream()
                .map(node -> node.get(property))
                .filter(Objects::nonNull)
                .map(Words::of)
                .toList();
        double meanLength = all.stream().mapToInt(List::size).average().orElse(0);
        Map<Entity, Double> sums = new HashMap<>();
        for (String term : Set.copyOf(Words.of(argument(ranking, 1)))) {
            long df = all.stream().filter(terms -> terms.contains(term)).count();
            double idf = Math.log(1 + (all.size() - df + 0.5) / (df + 0.5));
            for (Entity node : nodes) {
                List<String> terms = Words.of(Objects.requireNonNullElse(node.get(property), ""));
                int tf = Collections.frequency(terms, term);
                if (tf > 0) {
                    double share = idf * 2.2 * tf / (tf + 1.2 * (0.25 + 0.75 * terms.size() / meanLength));
                    sums.merge(node, (double) (float) share, Double::sum);
                }
            }
        }
        sums.forEach((node, sum) -> scores.put(node, sum.floatValue()));
    }

    private static Field field(Call ranking) {
        return (Field) ranking.operands().getFirst();
    }

    private Object argument(Call ranking, int position) {
        return expressions.value(ranking.operands().get(position), List.of());
    }
}
