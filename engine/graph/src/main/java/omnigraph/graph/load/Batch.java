package omnigraph.graph.load;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/** The records of a stretch of input. Its lines count from 1, since what came before may not be parsed yet. */
final class Batch {
    private static final int FEW_ROWS = 16;

    private final Omissions omissions;
    private final Supplier<String> newIds;

    /** By type id, in the order in which the types first appear. */
    private final Map<Integer, RowBuilder> builders = new LinkedHashMap<>();

    private int lastLine = 1;
    private @Nullable GraphException failure;

    Batch(Omissions omissions, Supplier<String> newIds) {
        this.omissions = omissions;
        this.newIds = newIds;
    }

    RowBuilder builder(EntityType type) {
        return builder(type, FEW_ROWS);
    }

    RowBuilder builder(EntityType type, int expectedRows) {
        return builders.computeIfAbsent(type.id(), _ -> new RowBuilder(type, omissions, newIds, expectedRows));
    }

    /** The next batch starts on this line. */
    void endAt(int line) {
        lastLine = line;
    }

    void failAt(int line, GraphException cause) {
        lastLine = line;
        failure = cause;
    }

    int lastLine() {
        return lastLine;
    }

    /** The records by type. Throws instead if one was refused. */
    Collection<ParsedRows> rows(String unit, long linesBefore) {
        if (failure != null) {
            throw failure.at(unit + " " + (linesBefore + lastLine));
        }
        return builders.values().stream().map(RowBuilder::rows).toList();
    }
}
