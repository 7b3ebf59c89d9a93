package omnigraph.compiler.error;

import java.util.List;
import java.util.Locale;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import org.jspecify.annotations.Nullable;

/** Why a merge was refused, in the order of type names and ids. {@code truncated} says that there are more. */
public record MergeConflicts(List<Conflict> conflicts, boolean truncated) implements ErrorDetail {
    public enum Kind {
        DIVERGENT_INSERT,
        DIVERGENT_UPDATE,
        DELETE_VS_UPDATE,
        ORPHAN_EDGE,
        UNIQUE_VIOLATION,
        CARDINALITY_VIOLATION,
        VALUE_CONSTRAINT_VIOLATION;

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** {@code entityId} and {@code values} are null for an actor who may not read both branches. */
    public record Conflict(
            Kind kind,
            EntityType type,
            @Nullable String entityId,
            String message,
            @Nullable Sides values) {}

    /** The entity as each side has it. Null where it does not exist. */
    public record Sides(
            @Nullable Image base,
            @Nullable Image source,
            @Nullable Image target) {}

    /** Stored values, in the order of the type's columns. */
    public record Image(EntityType type, List<@Nullable Object> row) {
        public @Nullable Object value(Property column) {
            return row.get(type.position(column));
        }
    }
}
