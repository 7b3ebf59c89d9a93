package omnigraph.graph.merge;

import static java.util.stream.Collectors.joining;
import static omnigraph.graph.cache.Blocking.ALLOWED;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.error.MergeConflicts.Conflict;
import omnigraph.compiler.error.MergeConflicts.Image;
import omnigraph.compiler.error.MergeConflicts.Kind;
import omnigraph.compiler.error.MergeConflicts.Sides;
import omnigraph.compiler.type.Values;
import omnigraph.graph.embed.EmbeddedProperty;
import omnigraph.graph.merge.Lineup.Entity;
import omnigraph.graph.merge.MergeOptions.Granularity;
import omnigraph.graph.merge.MergeOptions.Side;
import omnigraph.graph.state.Head;
import omnigraph.graph.table.Table;
import org.jspecify.annotations.Nullable;

/** The three-way rule for the entities of one type. Its lineup is the bases, the source, the target and the host. */
final class Pairing {
    private static final int BASE = 0;

    private final EntityType type;
    private final List<EmbeddedProperty> embedded;
    private final MergeOptions options;
    private final Lineup lineup;
    private final int source;
    private final int target;
    private final int host;

    /** What the result has of an entity. */
    sealed interface Verdict {
        /** Whatever the host has. */
        record Keep() implements Verdict {}

        /** These values instead, or for null no entity. */
        @SuppressWarnings("ArrayRecordComponent") // Never compared.
        record Take(@Nullable Object @Nullable [] values) implements Verdict {}

        record Clash(Conflict conflict) implements Verdict {}
    }

    Pairing(EntityType type, Heads heads, Head hostHead, MergeOptions options) {
        this.type = type;
        this.embedded = EmbeddedProperty.of(type);
        this.options = options;
        List<Table> tables = new ArrayList<>();
        heads.bases().forEach(base -> tables.add(base.table(type, ALLOWED)));
        source = tables.size();
        target = source + 1;
        host = source + 2;
        List.of(heads.source(), heads.target(), hostHead).forEach(head -> tables.add(head.table(type, ALLOWED)));
        lineup = new Lineup(tables);
    }

    void forEach(Candidates candidates, Consumer<Entity> action) {
        lineup.all(candidates, entity -> {
            action.accept(entity);
            return true;
        });
    }

    int rowInHost(Entity entity) {
        return entity.row(host);
    }

    boolean isChangedBySource(Entity entity) {
        return !isAsInBases(entity, source);
    }

    Verdict decide(Entity entity) {
        if (isAsInBases(entity, source)) {
            return take(entity, target);
        }
        if (isAsInBases(entity, target) || entity.isSameIn(source, target)) {
            return take(entity, source);
        }
        var base = entity.values(BASE);
        var theirs = entity.values(source);
        var ours = entity.values(target);
        boolean basesAgree = isAsInBases(entity, BASE);
        if (options.granularity() == Granularity.PROPERTY
                && basesAgree
                && base != null
                && theirs != null
                && ours != null) {
            return join(entity, base, theirs, ours);
        }
        if (options.prefer() != null) {
            return take(entity, options.prefer() == Side.SOURCE ? source : target);
        }
        String note = basesAgree ? "" : ", and the merge bases differ on it";
        if (theirs == null || ours == null) {
            String problem = theirs == null
                    ? "was deleted on the source and changed on the target"
                    : "was changed on the source and deleted on the target";
            return clash(entity, Kind.DELETE_VS_UPDATE, problem + note);
        }
        List<Property> differing = IntStream.range(0, ours.length)
                .filter(position -> !Lineup.areSame(theirs, ours, position, position + 1))
                .mapToObj(type.columns()::get)
                .toList();
        return diverged(entity, differing, note);
    }

    Conflict conflict(Kind kind, String id, String message) {
        return conflict(kind, lineup.find(id), message);
    }

    /** Takes each property from the side that changed it. An edge's two ends go together, and a vector with its text. */
    private Verdict join(Entity entity, @Nullable Object[] base, @Nullable Object[] theirs, @Nullable Object[] ours) {
        @Nullable Object[] joined = ours.clone();
        List<Property> clashing = new ArrayList<>();
        int firstProperty = base.length - type.properties().size();
        for (int from = 1, to; from < base.length; from = to) {
            to = Math.max(from + 1, firstProperty);
            if (Lineup.areSame(theirs, base, from, to) || Lineup.areSame(theirs, ours, from, to)) {
                continue;
            }
            if (options.prefer() == Side.SOURCE || Lineup.areSame(ours, base, from, to)) {
                System.arraycopy(theirs, from, joined, from, to - from);
            } else if (options.prefer() == null) {
                clashing.addAll(type.columns().subList(from, to));
            }
        }
        if (!clashing.isEmpty()) {
            return diverged(entity, clashing, "");
        }
        for (EmbeddedProperty property : embedded) {
            int text = property.sourceAt();
            if (!Objects.equals(theirs[text], ours[text])) {
                joined[property.vectorAt()] =
                        (Objects.equals(joined[text], ours[text]) ? ours : theirs)[property.vectorAt()];
            }
        }
        return Lineup.areSame(joined, entity.values(host)) ? new Verdict.Keep() : new Verdict.Take(joined);
    }

    private Verdict take(Entity entity, int side) {
        return entity.isSameIn(side, host) ? new Verdict.Keep() : new Verdict.Take(entity.values(side));
    }

    private boolean isAsInBases(Entity entity, int side) {
        for (int base = BASE; base < source; base++) {
            if (!entity.isSameIn(base, side)) {
                return false;
            }
        }
        return true;
    }

    private Verdict diverged(Entity entity, List<Property> columns, String note) {
        boolean isNew = !entity.isIn(BASE);
        String problem = "was %s on both sides, which differ in %s"
                .formatted(
                        isNew ? "inserted" : "changed",
                        columns.stream().map(Property::name).collect(joining(", ")));
        return clash(entity, isNew ? Kind.DIVERGENT_INSERT : Kind.DIVERGENT_UPDATE, problem + note);
    }

    private Verdict clash(Entity entity, Kind kind, String problem) {
        return new Verdict.Clash(
                conflict(kind, entity, "%s %s %s".formatted(type.name(), Values.describe(entity.id()), problem)));
    }

    private Conflict conflict(Kind kind, Entity entity, String message) {
        var sides = new Sides(image(entity, BASE), image(entity, source), image(entity, target));
        return new Conflict(kind, type, entity.id(), message, sides);
    }

    private @Nullable Image image(Entity entity, int side) {
        var values = entity.values(side);
        return values == null ? null : new Image(type, Arrays.<@Nullable Object>asList(values));
    }
}
