package omnigraph.compiler.migration;

import static omnigraph.compiler.error.DiagnosticCode.BAD_RENAME;
import static omnigraph.compiler.error.Suggestions.didYouMean;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import omnigraph.compiler.catalog.Annotation;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Identities;
import omnigraph.compiler.catalog.Property;
import org.jspecify.annotations.Nullable;

/** Decides which old type or property each name of a new schema continues, and gives the others new ids. */
final class IdentityMatcher {
    private final Identities accepted;
    private final PlanBuilder plan;
    private final Map<String, Integer> ids = new LinkedHashMap<>();
    private final Map<Integer, List<Integer>> keyOrders = new LinkedHashMap<>();
    private int nextId;

    IdentityMatcher(Identities accepted, PlanBuilder plan) {
        this.accepted = accepted;
        this.plan = plan;
        this.nextId = accepted.nextId();
    }

    /** {@code draft} is the new schema compiled as if for a new graph, so its ids mean nothing. */
    Identities match(Catalog old, Catalog draft) {
        matchTypes(old.nodes(), draft.nodes());
        matchTypes(old.edges(), draft.edges());
        return new Identities(Collections.unmodifiableMap(ids), Collections.unmodifiableMap(keyOrders), nextId);
    }

    private void matchTypes(List<? extends EntityType> old, List<? extends EntityType> drafts) {
        var predecessors = new Predecessors<EntityType>(old, drafts, EntityType::name);
        for (EntityType draft : drafts) {
            EntityType predecessor = predecessors.of(draft.name(), draft.annotations(), draft, null);
            int id = predecessor == null ? nextId++ : predecessor.id();
            ids.put(Identities.path(draft.kind(), draft.name()), id);
            Map<Integer, Integer> columnIds = matchProperties(predecessor, draft);

            List<Integer> key = draft.constraints().key().stream()
                    .map(column -> columnIds.getOrDefault(column.id(), column.id()))
                    .toList();
            List<Integer> oldKey = accepted.keyOrders().getOrDefault(id, List.of());
            if (!key.isEmpty()) {
                keyOrders.put(id, Set.copyOf(key).equals(Set.copyOf(oldKey)) ? oldKey : key);
            }
        }
    }

    /** Returns the lasting id of each draft id. In a new type, as in a new graph, hints mean nothing. */
    private Map<Integer, Integer> matchProperties(@Nullable EntityType old, EntityType draft) {
        var predecessors =
                new Predecessors<>(old == null ? List.of() : old.properties(), draft.properties(), Property::name);
        Map<Integer, Integer> columnIds = new HashMap<>();
        for (Property property : draft.properties()) {
            Property predecessor =
                    old == null ? null : predecessors.of(property.name(), property.annotations(), draft, property);
            int id = predecessor == null ? nextId++ : predecessor.id();
            ids.put(Identities.path(draft.kind(), draft.name(), property.name()), id);
            columnIds.put(property.id(), id);
        }
        return columnIds;
    }

    /** The old members of one namespace. A name that stays keeps its member, and a hint may claim any other. */
    private final class Predecessors<T> {
        private final Map<String, T> all = new HashMap<>();
        private final Map<String, T> unclaimed;

        Predecessors(List<? extends T> old, List<? extends T> drafts, Function<T, String> name) {
            old.forEach(member -> all.put(name.apply(member), member));
            unclaimed = new HashMap<>(all);
            drafts.forEach(member -> unclaimed.remove(name.apply(member)));
        }

        @Nullable
        T of(String name, List<Annotation> annotations, EntityType type, @Nullable Property property) {
            String hint = Annotation.argumentOf(annotations, Annotation.RENAME_FROM);
            if (hint == null || all.containsKey(name)) {
                return all.get(name);
            }
            T claimed = unclaimed.remove(hint);
            if (claimed == null) {
                String what = property == null ? type.kind() + " type" : "property of " + type.name();
                String problem =
                        all.containsKey(hint) ? "is kept or claimed by another name" : "is not an accepted " + what;
                plan.refuse(
                        BAD_RENAME,
                        type,
                        property,
                        "`%s` cannot take over `%s`, which %s".formatted(name, hint, problem),
                        didYouMean(hint, unclaimed.keySet().stream()));
            }
            return claimed;
        }
    }
}
