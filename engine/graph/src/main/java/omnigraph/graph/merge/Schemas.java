package omnigraph.graph.merge;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.ValueType;
import omnigraph.graph.state.Event.Committed;
import omnigraph.graph.state.Event.Schema;
import omnigraph.graph.state.Head;
import org.jspecify.annotations.Nullable;

/**
 * The schema of a merge's result, which is that of the side that changed it.
 *
 * @param other the schema of the other side. It is the same if the two agree
 * @param fromSource whether the merge changes the target's schema
 */
record Schemas(Schema result, Schema other, boolean fromSource) {
    static Schemas of(Heads heads, boolean isRevert) {
        List<Head> bases = heads.bases();
        Head source = heads.source();
        Head target = heads.target();
        if (areSame(source.schema(), target.schema()) || allHave(bases, source.schema())) {
            return new Schemas(target.schema(), source.schema(), false);
        }
        if (allHave(bases, target.schema())) {
            return new Schemas(source.schema(), target.schema(), true);
        }
        if (isRevert) {
            throw refusal("the commit changed the schema, and so did a later one; revert that first");
        }
        throw refusal(
                source.catalog().source().equals(target.catalog().source())
                        ? "both sides changed the schema to the same text, but what each added has an identity of its own; apply it on one side and merge that"
                        : "both sides changed the schema; revert the change on one side, merge, and apply it again");
    }

    static GraphException refusal(String reason) {
        return new GraphException(ErrorCode.SCHEMA_CONFLICT, reason);
    }

    static boolean areSame(Schema one, Schema another) {
        return one.catalog() == another.catalog()
                || (one.catalog().source().equals(another.catalog().source())
                        && one.identities().ids().equals(another.identities().ids())
                        && one.identities()
                                .keyOrders()
                                .equals(another.identities().keyOrders()));
    }

    /** The schema's type with the same id, if it has one. */
    static @Nullable EntityType counterpart(Schema schema, EntityType type) {
        return schema.catalog().types().stream()
                .filter(own -> own.id() == type.id())
                .findAny()
                .orElse(null);
    }

    /** The properties of a type that another version of it lacks. */
    static List<Property> onlyIn(EntityType type, EntityType version) {
        return type.properties().stream()
                .filter(property -> version.properties().stream().noneMatch(kept -> kept.id() == property.id()))
                .toList();
    }

    boolean differ() {
        return !areSame(result, other);
    }

    /** The same entities under the result's schema. Their values follow the ids of their properties. */
    Head carry(Head head) {
        return areSame(head.schema(), result)
                ? head
                : head.apply(new Committed(head.commit(), result, List.of()), Map.of());
    }

    /** Whether only the side with the result's schema has this type. */
    boolean isNew(EntityType type) {
        return differ() && counterpart(other, type) == null;
    }

    /** Whether the type may have a rule that the other side's rows were never held to. */
    boolean isStricter(EntityType type) {
        EntityType before = differ() ? counterpart(other, type) : null;
        return before != null && !rules(before).containsAll(rules(type));
    }

    /** A dropped property's values linger in some files and not in others, so its id must never come back. */
    void checkRevivesNoProperty() {
        for (EntityType type : fromSource ? result.catalog().types() : List.<EntityType>of()) {
            EntityType now = counterpart(other, type);
            List<Property> revived = now == null ? List.of() : onlyIn(type, now);
            if (!revived.isEmpty()) {
                throw refusal(
                        "the commit dropped %s.%s, and a dropped property cannot come back; add it anew, and load its values from an export of the commit's parent"
                                .formatted(type.name(), revived.getFirst().name()));
            }
        }
    }

    private static boolean allHave(List<Head> heads, Schema schema) {
        return heads.stream().allMatch(head -> areSame(head.schema(), schema));
    }

    private static Set<Object> rules(EntityType type) {
        Set<Object> rules = new HashSet<>();
        for (Property property : type.properties()) {
            if (!property.nullable()) {
                rules.add(property.id());
            }
            if (property.type() instanceof ValueType.EnumOf values) {
                rules.add(List.of(property.id(), values));
            }
        }
        var constraints = type.constraints();
        constraints
                .uniques()
                .forEach(key -> rules.add(key.stream().map(Property::id).toList()));
        constraints.ranges().forEach(range -> rules.add(List.of(range.property().id(), range.toString())));
        constraints.checks().forEach(check -> rules.add(List.of(check.property().id(), check.toString())));
        return rules;
    }
}
