package omnigraph.graph.merge;

import static omnigraph.graph.cache.Blocking.ALLOWED;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.type.Values;
import omnigraph.graph.state.Head;

/**
 * Refuses a merge in which one side wrote to a type or a property that the other dropped. Deleting is no such write.
 *
 * @param bases as they were committed, and so with the schema of {@code writer}
 * @param writer the side that left the schema alone
 */
record LostWrites(Schemas schemas, List<Head> bases, Head writer, Rights rights) {
    /** Looks at what the writer has changed since these states. */
    void check(List<Head> since, Candidates.Finder finder) {
        for (EntityType type : writer.catalog().types()) {
            EntityType kept = Schemas.counterpart(schemas.result(), type);
            List<Property> dropped = kept == null ? type.columns() : Schemas.onlyIn(type, kept);
            if (!dropped.isEmpty()) {
                Lineup lineup = new Lineup(Stream.concat(bases.stream(), Stream.of(writer))
                        .map(head -> head.table(type, ALLOWED))
                        .toList());
                lineup.all(finder.between(since, writer, type), entity -> {
                    dropped.forEach(column -> check(entity, type, kept == null, column));
                    return true;
                });
            }
        }
    }

    private void check(Lineup.Entity entity, EntityType type, boolean wholeType, Property column) {
        int position = type.position(column);
        var written = entity.values(bases.size());
        if (written == null || (written[position] == null && !wholeType)) {
            return;
        }
        boolean isUnchanged = IntStream.range(0, bases.size())
                .mapToObj(entity::values)
                .allMatch(base -> base != null && Lineup.areSame(base, written, position, position + 1));
        if (!isUnchanged) {
            throw Schemas.refusal(
                    "the %s drops %s, but the %s wrote to it%s; that write would be lost, so undo it first"
                            .formatted(
                                    schemas.fromSource() ? "source" : "target",
                                    wholeType ? type.kind() + " " + type.name() : type.name() + "." + column.name(),
                                    schemas.fromSource() ? "target" : "source",
                                    rights.mayReadBoth()
                                            ? " in %s %s".formatted(type.name(), Values.describe(entity.id()))
                                            : ""));
        }
    }
}
