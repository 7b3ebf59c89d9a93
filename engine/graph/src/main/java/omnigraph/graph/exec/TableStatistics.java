package omnigraph.graph.exec;

import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.OptionalDouble;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.index.KeyIndex;
import omnigraph.graph.table.Table;
import omnigraph.graph.table.Tables;
import omnigraph.planner.Statistics;

/** Tells the planner about tables, and remembers the sizes that it was told. */
final class TableStatistics implements Statistics {
    private final Tables tables;
    private final IdentityHashMap<EntityType, Table> asked = new IdentityHashMap<>();

    /** A size that a plan was chosen for. */
    record Size(EntityType type, long rows) {
        private static final int DRIFT_FACTOR = 2;
        /** Among so few rows, any plan will do. */
        private static final int DRIFT_ROWS = 64;

        boolean hasDrifted(Tables tables, Blocking blocking) {
            long now = tables.table(type, blocking).liveRows();
            return Math.max(now, rows) > DRIFT_FACTOR * Math.min(now, rows) + DRIFT_ROWS;
        }
    }

    TableStatistics(Tables tables) {
        this.tables = tables;
    }

    static boolean haveDrifted(List<Size> sizes, Tables tables, Blocking blocking) {
        for (int i = 0; i < sizes.size(); i++) {
            if (sizes.get(i).hasDrifted(tables, blocking)) {
                return true;
            }
        }
        return false;
    }

    List<Size> sizes() {
        return asked.entrySet().stream()
                .map(entry -> new Size(entry.getKey(), entry.getValue().liveRows()))
                .toList();
    }

    @Override
    public long rows(EntityType type) {
        return table(type).liveRows();
    }

    /** Judges by the largest file: where its keys hardly repeat, the other rows will bring more. */
    @Override
    public OptionalDouble distinctKeys(EntityType type, List<Property> columns) {
        return table(type).reader(Blocking.ALLOWED).fileIndexes(columns).stream()
                .filter(index -> index.size() > 0)
                .max(Comparator.comparingInt(KeyIndex::size))
                .stream()
                .mapToDouble(index -> {
                    double keys = index.groups().size();
                    return 2 * keys > index.size() ? keys / index.size() * rows(type) : keys;
                })
                .findFirst();
    }

    private Table table(EntityType type) {
        return asked.computeIfAbsent(type, _ -> tables.table(type, Blocking.ALLOWED));
    }
}
