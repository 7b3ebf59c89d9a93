package omnigraph.graph.maintain;

import java.util.List;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Values;
import omnigraph.graph.state.Commit;
import omnigraph.graph.write.Digest;
import omnigraph.graph.write.Repeatable;
import org.jspecify.annotations.Nullable;

/** Which tables to optimize, each as {@code node:Person} or just {@code Person}. None means all. */
public record OptimizeRequest(List<String> datasets) implements Repeatable<OptimizeResult> {

    static String keyOf(EntityType type) {
        return type.kind() + ":" + type.name();
    }

    public List<EntityType> typesIn(Catalog catalog) {
        for (String dataset : datasets) {
            if (catalog.types().stream().noneMatch(type -> names(dataset, type))) {
                throw GraphException.invalidInput(
                        "there is no dataset %s; name one like node:Person".formatted(Values.describe(dataset)));
            }
        }
        return catalog.types().stream()
                .filter(type -> datasets.isEmpty() || datasets.stream().anyMatch(dataset -> names(dataset, type)))
                .toList();
    }

    @Override
    public void describe(Digest content) {
        content.add("optimize").add(datasets);
    }

    @Override
    public List<?> facts(OptimizeResult result) {
        return List.of(
                "optimize",
                result.asked(),
                result.datasets().stream()
                        .map(each -> List.of(each.typeKey(), each.outcome().name(), each.millis()))
                        .toList());
    }

    @Override
    public OptimizeResult recall(List<?> facts, @Nullable Commit commit) {
        return new OptimizeResult(
                ((List<?>) facts.get(1)).stream().map(String.class::cast).toList(),
                ((List<?>) facts.get(2))
                        .stream().map(each -> dataset((List<?>) each)).toList(),
                commit);
    }

    /** Whether a receipt with these facts is that of an optimize. */
    public static boolean made(List<?> facts) {
        return facts.size() == 3 && facts.getFirst().equals("optimize") && facts.getLast() instanceof List;
    }

    private static OptimizeResult.Dataset dataset(List<?> facts) {
        return new OptimizeResult.Dataset(
                (String) facts.get(0), OptimizeResult.Outcome.valueOf((String) facts.get(1)), (Long) facts.get(2));
    }

    private static boolean names(String dataset, EntityType type) {
        return dataset.equals(keyOf(type)) || dataset.equals(type.name());
    }
}
