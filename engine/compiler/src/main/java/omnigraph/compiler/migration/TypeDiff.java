package omnigraph.compiler.migration;

import static omnigraph.compiler.error.DiagnosticCode.PROPERTY_DROPPED;
import static omnigraph.compiler.error.DiagnosticCode.PROPERTY_TYPE_CHANGED;
import static omnigraph.compiler.error.DiagnosticCode.REQUIRED_PROPERTY_ADDED;
import static omnigraph.compiler.error.DiagnosticCode.STRUCTURE_CHANGED;

import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import omnigraph.compiler.catalog.Annotation;
import omnigraph.compiler.catalog.Constraints;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.EntityType.EdgeType;
import omnigraph.compiler.catalog.EntityType.NodeType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.type.ValueType.EnumOf;
import org.jspecify.annotations.Nullable;

/** Compares two versions of one type. Everything is matched by id, so a rename changes nothing else. */
record TypeDiff(EntityType old, EntityType next, PlanBuilder plan) {

    void compare() {
        if (!old.name().equals(next.name())) {
            plan.add(new MigrationStep.RenameType(next, old.name()));
        }
        compareStructure();
        compareMetadata(old.annotations(), next.annotations(), null);
        compareProperties();
        compareConstraints();
    }

    private void compareStructure() {
        requireSame(
                "key",
                null,
                ids(old.constraints().key()),
                ids(next.constraints().key()));
        if (old instanceof NodeType before && next instanceof NodeType after) {
            requireSame("interfaces", null, Set.copyOf(before.interfaces()), Set.copyOf(after.interfaces()));
        } else if (old instanceof EdgeType before && next instanceof EdgeType after) {
            requireSame("source", null, before.source().id(), after.source().id());
            requireSame("target", null, before.target().id(), after.target().id());
            requireSame("`@card`", null, before.cardinality(), after.cardinality());
        }
    }

    private void compareProperties() {
        Map<Integer, Property> unmatched = new LinkedHashMap<>();
        old.properties().forEach(property -> unmatched.put(property.id(), property));
        for (Property property : next.properties()) {
            Property before = unmatched.remove(property.id());
            if (before != null) {
                compareProperty(before, property);
            } else if (property.nullable()) {
                plan.add(new MigrationStep.AddProperty(next, property));
            } else {
                plan.refuse(
                        REQUIRED_PROPERTY_ADDED,
                        next,
                        property,
                        "the stored rows have no value for the required " + path(property),
                        "add it as nullable, fill it in, then make it required");
            }
        }
        unmatched
                .values()
                .forEach(property -> plan.drop(PROPERTY_DROPPED, new MigrationStep.DropProperty(next, property)));
    }

    private void compareProperty(Property before, Property after) {
        if (!before.name().equals(after.name())) {
            plan.add(new MigrationStep.RenameProperty(next, after, before.name()));
        }
        List<String> added = addedEnumValues(before, after);
        if ((added.isEmpty() && !before.type().equals(after.type())) || (after.nullable() && !before.nullable())) {
            plan.refuse(
                    PROPERTY_TYPE_CHANGED,
                    next,
                    after,
                    "%s cannot change from %s to %s".formatted(path(after), before.spelledType(), after.spelledType()),
                    "add a property of the new type, fill it in, then drop this one");
            return;
        }
        if (!added.isEmpty()) {
            plan.add(new MigrationStep.AddEnumValues(next, after, added));
        }
        if (before.nullable() && !after.nullable()) {
            plan.add(new MigrationStep.RequireProperty(next, after));
        }
        requireSame("`@embed`", after, embedding(old, before), embedding(next, after));
        compareMetadata(before.annotations(), after.annotations(), after);
    }

    /** Empty unless both are enums and the new one keeps every old value. */
    private static List<String> addedEnumValues(Property before, Property after) {
        if (before.type() instanceof EnumOf(var had)
                && after.type() instanceof EnumOf(var has)
                && Set.copyOf(has).containsAll(had)) {
            Set<String> known = Set.copyOf(had);
            return has.stream().filter(value -> !known.contains(value)).toList();
        }
        return List.of();
    }

    private void compareMetadata(List<Annotation> before, List<Annotation> after, @Nullable Property property) {
        if (!metadata(before).equals(metadata(after))) {
            plan.add(new MigrationStep.ChangeMetadata(next, property));
        }
    }

    private void compareConstraints() {
        Map<Object, Rule> unmatched = rules(old);
        for (Rule rule : rules(next).values()) {
            if (unmatched.remove(rule.identity()) == null) {
                plan.add(rule.addition());
            }
        }
        Set<Integer> kept = Set.copyOf(ids(next.columns()));
        for (Rule rule : unmatched.values()) {
            if (kept.containsAll(ids(rule.columns()))) {
                plan.add(new MigrationStep.DropConstraint(next, rule.spelling()));
            }
        }
    }

    /** A constraint other than the key. {@code terms} is what it demands of its columns. */
    private record Rule(List<Property> columns, Object terms, String spelling, MigrationStep addition) {
        Object identity() {
            return List.of(addition.getClass(), ids(columns), terms);
        }
    }

    private static Map<Object, Rule> rules(EntityType type) {
        Constraints constraints = type.constraints();
        Map<Object, Rule> rules = new LinkedHashMap<>();
        Consumer<Rule> add = rule -> rules.put(rule.identity(), rule);
        for (List<Property> columns : constraints.indexes()) {
            add.accept(new Rule(
                    columns, "", MigrationStep.spell("@index", columns), new MigrationStep.AddIndex(type, columns)));
        }
        for (List<Property> columns : constraints.uniques()) {
            add.accept(new Rule(
                    columns, "", MigrationStep.spell("@unique", columns), new MigrationStep.AddUnique(type, columns)));
        }
        for (Constraints.Range range : constraints.ranges()) {
            Object bounds = List.of(bound(range.min()), bound(range.max()));
            add.accept(new Rule(
                    List.of(range.property()), bounds, range.toString(), new MigrationStep.AddRange(type, range)));
        }
        for (Constraints.Check check : constraints.checks()) {
            add.accept(new Rule(
                    List.of(check.property()),
                    check.source(),
                    check.toString(),
                    new MigrationStep.AddCheck(type, check)));
        }
        return rules;
    }

    private static Optional<BigDecimal> bound(@Nullable BigDecimal bound) {
        return Optional.ofNullable(bound).map(BigDecimal::stripTrailingZeros);
    }

    /** The id of the source and the options, or nothing. */
    private static List<Object> embedding(EntityType type, Property property) {
        for (Annotation annotation : property.annotations()) {
            Property source = annotation.name().equals(Annotation.EMBED)
                    ? type.column(String.valueOf(annotation.argument()))
                    : null;
            if (source != null) {
                return List.of(source.id(), annotation.options());
            }
        }
        return List.of();
    }

    private static Set<Annotation> metadata(List<Annotation> annotations) {
        return annotations.stream()
                .filter(annotation -> !annotation.name().equals(Annotation.RENAME_FROM)
                        && !annotation.name().equals(Annotation.EMBED))
                .collect(Collectors.toSet());
    }

    private void requireSame(String what, @Nullable Property property, Object before, Object after) {
        if (!before.equals(after)) {
            plan.refuse(
                    STRUCTURE_CHANGED,
                    next,
                    property,
                    "the %s of %s cannot change".formatted(what, property == null ? next.name() : path(property)),
                    null);
        }
    }

    private String path(Property property) {
        return next.name() + "." + property.name();
    }

    private static List<Integer> ids(List<Property> columns) {
        return columns.stream().map(Property::id).toList();
    }
}
