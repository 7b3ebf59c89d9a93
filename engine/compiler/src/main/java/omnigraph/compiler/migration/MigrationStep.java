package omnigraph.compiler.migration;

import java.util.List;
import java.util.stream.Collectors;
import omnigraph.compiler.catalog.Constraints;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import org.jspecify.annotations.Nullable;

/** One change. Its types and properties are those of the new schema, except for what it drops. */
public sealed interface MigrationStep {
    EntityType type();

    record AddType(EntityType type) implements MigrationStep {}

    record RenameType(EntityType type, String from) implements MigrationStep {}

    record DropType(EntityType type) implements MigrationStep {}

    record AddProperty(EntityType type, Property property) implements MigrationStep {}

    record RenameProperty(EntityType type, Property property, String from) implements MigrationStep {}

    record DropProperty(EntityType type, Property property) implements MigrationStep {}

    record AddEnumValues(EntityType type, Property property, List<String> values) implements MigrationStep {}

    record AddIndex(EntityType type, List<Property> columns) implements MigrationStep {}

    /** {@code constraint} is spelled as in the old schema. */
    record DropConstraint(EntityType type, String constraint) implements MigrationStep {}

    /** The annotations of a property or, without one, of the type. */
    record ChangeMetadata(EntityType type, @Nullable Property property) implements MigrationStep {}

    /** A new rule, which the stored rows must meet before the plan commits. */
    sealed interface RowCheck extends MigrationStep {}

    record RequireProperty(EntityType type, Property property) implements RowCheck {}

    record AddUnique(EntityType type, List<Property> columns) implements RowCheck {}

    record AddRange(EntityType type, Constraints.Range range) implements RowCheck {}

    record AddCheck(EntityType type, Constraints.Check check) implements RowCheck {}

    /** One line for a person. */
    default String describe() {
        String type = type().kind() + " " + type().name();
        String prefix = type().name() + ".";
        return switch (this) {
            case AddType _ -> "add " + type;
            case RenameType step -> "rename " + type().kind() + " " + step.from + " to " + type().name();
            case DropType _ -> "drop " + type;
            case AddProperty step -> "add " + prefix + step.property.name() + ": " + step.property.spelledType();
            case RenameProperty step -> "rename " + prefix + step.from + " to " + step.property.name();
            case DropProperty step -> "drop " + prefix + step.property.name();
            case AddEnumValues step ->
                "allow " + String.join(", ", step.values) + " in " + prefix + step.property.name();
            case AddIndex step -> "add " + spell("@index", step.columns) + " to " + type;
            case DropConstraint step -> "remove " + step.constraint + " from " + type;
            case ChangeMetadata step ->
                "change the annotations of " + (step.property == null ? type : prefix + step.property.name());
            case RequireProperty step -> "make " + prefix + step.property.name() + " required";
            case AddUnique step -> "add " + spell("@unique", step.columns) + " to " + type;
            case AddRange step -> "add " + step.range + " to " + type;
            case AddCheck step -> "add " + step.check + " to " + type;
        };
    }

    static String spell(String rule, List<Property> columns) {
        return columns.stream().map(Property::name).collect(Collectors.joining(", ", rule + "(", ")"));
    }
}
