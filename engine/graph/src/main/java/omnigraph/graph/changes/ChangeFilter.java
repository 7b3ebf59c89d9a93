package omnigraph.graph.changes;

import static java.util.stream.Collectors.toSet;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.error.Suggestions;
import omnigraph.compiler.type.Values;
import omnigraph.graph.changes.EntityChange.Op;

/** Which changes are wanted: those that every set allows. An empty set allows all. Types are given by exact name. */
public record ChangeFilter(Set<String> kinds, Set<String> types, Set<Op> ops) {
    private static final List<String> KINDS = List.of("node", "edge");

    public static final ChangeFilter ALL = new ChangeFilter(Set.of(), Set.of(), Set.of());

    public ChangeFilter {
        kinds = Set.copyOf(kinds);
        types = Set.copyOf(types);
        ops = Set.copyOf(ops);
        for (String kind : kinds) {
            if (!KINDS.contains(kind)) {
                throw GraphException.invalidInput("a kind is node or edge, not " + Values.describe(kind));
            }
        }
    }

    /** From the words of a request. */
    public static ChangeFilter of(Collection<String> kinds, Collection<String> types, Collection<String> ops) {
        return new ChangeFilter(
                Set.copyOf(kinds),
                Set.copyOf(types),
                ops.stream().map(ChangeFilter::op).collect(toSet()));
    }

    boolean takes(EntityType type) {
        return (kinds.isEmpty() || kinds.contains(type.kind())) && (types.isEmpty() || types.contains(type.name()));
    }

    boolean takes(Op op) {
        return ops.isEmpty() || ops.contains(op);
    }

    /** A misspelt name would else look like a type in which nothing changes. */
    void checkTypes(Catalog... catalogs) {
        List<String> known = Stream.of(catalogs)
                .flatMap(catalog -> catalog.types().stream().map(EntityType::name))
                .toList();
        for (String name : types) {
            if (!known.contains(name)) {
                String closest = Suggestions.didYouMean(name, known.stream());
                throw GraphException.invalidInput(
                        "there is no type " + Values.describe(name) + (closest == null ? "" : "; " + closest));
            }
        }
    }

    /** Equal for equal filters and contexts, in every process. */
    String fingerprint(String... context) {
        return Mark.fingerprint(Stream.of(
                        Stream.of(context),
                        kinds.stream().sorted().map("kind="::concat),
                        types.stream().sorted().map("type="::concat),
                        ops.stream().sorted().map(op -> "op=" + op.word()))
                .flatMap(texts -> texts));
    }

    private static Op op(String word) {
        return Stream.of(Op.values())
                .filter(op -> op.word().equals(word))
                .findFirst()
                .orElseThrow(() ->
                        GraphException.invalidInput("an op is insert, update or delete, not " + Values.describe(word)));
    }
}
