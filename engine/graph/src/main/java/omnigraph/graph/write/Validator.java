package omnigraph.graph.write;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import java.util.Set;
import omnigraph.compiler.catalog.Cardinality;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.EntityType.EdgeType;
import omnigraph.compiler.catalog.EntityType.NodeType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Values;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.index.Key;
import omnigraph.graph.table.KeyJoin;
import omnigraph.graph.table.Table;
import omnigraph.graph.table.TableEdit;
import omnigraph.graph.table.TableReader;
import omnigraph.graph.table.Tables;
import org.roaringbitmap.RoaringBitmap;

/**
 * Judges the final state of a write. The state before it kept every rule, so only the rows that it added or removed can
 * break one, and only they are looked at.
 */
public final class Validator {
    private static final List<Property> BY_SOURCE = Table.byEnd(true);

    private final Catalog catalog;
    private final Tables tables;
    private final Blame blame;

    public Validator(Catalog catalog, Tables tables, Blame blame) {
        this.catalog = catalog;
        this.tables = tables;
        this.blame = blame;
    }

    /** Checks every rule. */
    static void check(Draft draft) {
        draft.changed().forEach(edit -> RowRules.checkValues(edit.after(), edit.added()));
        checkRelations(draft, Blame.NOBODY);
    }

    /** Checks the rules that concern more than one row, for a writer that has checked each row's values. */
    public static void checkRelations(Draft draft, Blame blame) {
        Validator validator = new Validator(draft.catalog(), draft, blame);
        for (TableEdit edit : draft.changed()) {
            validator.checkAdded(edit.after().type(), edit.added());
            validator.checkRemoved(edit);
        }
    }

    /** For a writer that replaced every entity of the types with these ids, and left the other edges alone. */
    public static void checkKeptEdges(Draft draft, Set<Integer> replaced) {
        Blame stranded = (failure, _, _) -> failure.at("overwriting would strand an edge");
        Validator validator = new Validator(draft.catalog(), draft, stranded);
        for (EdgeType edge : draft.catalog().edges()) {
            for (boolean source : List.of(true, false)) {
                if (!replaced.contains(edge.id())
                        && replaced.contains(end(edge, source).id())) {
                    validator.checkEnds(edge, validator.table(edge).live(), source);
                }
            }
        }
    }

    /** Checks all that these live rows could break by being there. */
    public void checkAdded(EntityType type, RoaringBitmap rows) {
        if (rows.isEmpty()) {
            return;
        }
        RowRules.checkUniques(table(type), rows, blame);
        switch (type) {
            case NodeType _ -> {
                for (EdgeType edge : catalog.edges()) {
                    if (edge.source().id() == type.id() && edge.cardinality().min() > 0) {
                        checkEnough(edge, table(type), Table.BY_ID, rows);
                    }
                }
            }
            case EdgeType edge -> {
                checkEnds(edge, rows, true);
                checkEnds(edge, rows, false);
                checkNotTooMany(edge, rows);
            }
        }
    }

    /** Checks that the sources of removed edges have enough left. */
    public void checkRemoved(TableEdit edit) {
        if (edit.before().type() instanceof EdgeType edge && edge.cardinality().min() > 0) {
            checkEnough(edge, edit.before(), BY_SOURCE, edit.removed());
        }
    }

    /** For a node that was removed by a write that could not see all its edges. */
    public void checkGone(NodeType type, Key id) {
        for (EdgeType edge : catalog.edges()) {
            for (boolean source : List.of(true, false)) {
                if (end(edge, source).id() == type.id()) {
                    checkEnds(edge, edgesAt(edge, source, id), source);
                }
            }
        }
    }

    private void checkEnds(EdgeType type, RoaringBitmap rows, boolean source) {
        NodeType nodes = end(type, source);
        int row = new KeyJoin(table(type), Table.byEnd(source), rows, table(nodes), Table.BY_ID)
                .firstOutside(1, Integer.MAX_VALUE);
        if (row != Table.NO_ROW) {
            TableReader edges = table(type).probe();
            String id = Values.describe(edges.value(Table.byEnd(source).getFirst(), row));
            throw blame.violation(
                    edges,
                    row,
                    "leads %s %s %s, which does not exist".formatted(source ? "from" : "to", nodes.name(), id));
        }
    }

    private void checkNotTooMany(EdgeType type, RoaringBitmap added) {
        int max = type.cardinality().max();
        int row = max == Cardinality.UNBOUNDED
                ? Table.NO_ROW
                : new KeyJoin(table(type), BY_SOURCE, added, table(type), BY_SOURCE).firstOutside(0, max);
        if (row != Table.NO_ROW) {
            TableReader edges = table(type).probe();
            String source = sourceOf(edges, BY_SOURCE, row);
            int last = RoaringBitmap.and(edgesAt(type, true, Key.of(source)), added)
                    .last();
            throw blame.locate(miscounted(type, source), type, edges.id(last));
        }
    }

    /** Checks the source nodes that these columns of these rows name, if they exist. */
    private void checkEnough(EdgeType type, Table table, List<Property> columns, RoaringBitmap rows) {
        int min = type.cardinality().min();
        RoaringBitmap lacking = new KeyJoin(table, columns, rows, table(type), BY_SOURCE)
                .run(min, (row, edges, result) -> {
                    if (edges.size() < min) {
                        result.accept(row);
                    }
                });
        int row = new KeyJoin(table, columns, lacking, table(type.source()), Table.BY_ID).firstOutside(0, 0);
        if (row != Table.NO_ROW) {
            String source = sourceOf(table.probe(), columns, row);
            throw blame.locate(miscounted(type, source), type.source(), source);
        }
    }

    private GraphException miscounted(EdgeType type, String source) {
        return new GraphException(
                ErrorCode.CONSTRAINT_VIOLATED,
                "%s %s would have %d %s edges, against %s"
                        .formatted(
                                type.source().name(),
                                Values.describe(source),
                                edgesAt(type, true, Key.of(source)).getCardinality(),
                                type.name(),
                                type.cardinality()));
    }

    private RoaringBitmap edgesAt(EdgeType type, boolean source, Key node) {
        IntArrayList rows = new IntArrayList();
        table(type).probe().lookup(Table.byEnd(source), node, rows);
        return RoaringBitmap.bitmapOfUnordered(rows.toIntArray());
    }

    private static String sourceOf(TableReader rows, List<Property> columns, int row) {
        return String.valueOf(rows.value(columns.getFirst(), row));
    }

    private static NodeType end(EdgeType type, boolean source) {
        return source ? type.source() : type.target();
    }

    private Table table(EntityType type) {
        return tables.table(type, Blocking.ALLOWED);
    }
}
