package omnigraph.graph.changes;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import org.jspecify.annotations.Nullable;

/** One type in two schemas, at least one of which has it. Types and properties are paired by id, whatever their names. */
record TypePair(@Nullable EntityType before, @Nullable EntityType after) {
    static final int ABSENT = -1;

    /** Where each side's rows hold one column. */
    record Places(int before, int after) {}

    /** Those that the filter takes under either name, by {@link #rank}. */
    static List<TypePair> of(Catalog before, Catalog after, ChangeFilter filter) {
        Map<Long, TypePair> pairs = new TreeMap<>();
        before.types().forEach(type -> pairs.put(rank(type), new TypePair(type, null)));
        for (EntityType type : after.types()) {
            pairs.merge(rank(type), new TypePair(null, type), (old, _) -> new TypePair(old.before, type));
        }
        return pairs.values().stream()
                .filter(pair -> filter.takes(pair.latest()) || (pair.before != null && filter.takes(pair.before)))
                .toList();
    }

    EntityType latest() {
        return after != null ? after : Objects.requireNonNull(before);
    }

    /** Nodes come first, and then types go by id. */
    long rank() {
        return rank(latest());
    }

    /** Whether the entities of both sides are written with the same names. */
    boolean isAlike() {
        return before != null
                && after != null
                && unsharedProperties().isEmpty()
                && renames().isEmpty();
    }

    /** The ids of the properties that only one side has. */
    Set<Integer> unsharedProperties() {
        Set<Integer> ids = new HashSet<>();
        for (Places places : columns()) {
            if (places.after == ABSENT) {
                ids.add(column(before, places.before).id());
            } else if (places.before == ABSENT) {
                ids.add(column(after, places.after).id());
            }
        }
        return ids;
    }

    List<SchemaStep.Rename> renames() {
        if (before == null || after == null) {
            return List.of();
        }
        List<SchemaStep.Rename> renames = new ArrayList<>();
        if (!before.name().equals(after.name())) {
            renames.add(new SchemaStep.Rename(after, null, before.name()));
        }
        for (Property now : after.properties()) {
            int place = place(before, now);
            if (place != ABSENT && !column(before, place).name().equals(now.name())) {
                renames.add(new SchemaStep.Rename(
                        after, now.name(), column(before, place).name()));
            }
        }
        return renames;
    }

    /** Every column of either side. */
    List<Places> columns() {
        List<Places> columns = new ArrayList<>();
        for (int place = 0; before != null && place < before.columns().size(); place++) {
            columns.add(new Places(place, place(after, column(before, place))));
        }
        for (int place = 0; after != null && place < after.columns().size(); place++) {
            if (place(before, column(after, place)) == ABSENT) {
                columns.add(new Places(ABSENT, place));
            }
        }
        return columns;
    }

    private static long rank(EntityType type) {
        return (type instanceof EntityType.EdgeType ? 1L << Integer.SIZE : 0) + type.id();
    }

    private static Property column(@Nullable EntityType type, int place) {
        return Objects.requireNonNull(type).columns().get(place);
    }

    private static int place(@Nullable EntityType type, Property column) {
        for (int place = 0; type != null && place < type.columns().size(); place++) {
            if (type.columns().get(place).id() == column.id()) {
                return place;
            }
        }
        return ABSENT;
    }
}
