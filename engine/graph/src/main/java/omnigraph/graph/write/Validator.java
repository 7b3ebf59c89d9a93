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
        draft.changed().forEach(edit -> RowRules.checkValues(edit.after(), edit.added(), Blame.NOBODY));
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
                    if (edge.source().id() == type.id()) {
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

    /** Checks that these edges have their sources, or their targets. */
    public void checkEnds(EdgeType type, RoaringBitmap rows, boolean source) {
        NodeType nodes = end(type, source);
        KeyJoin ends = new KeyJoin(table(type), Table.byEnd(source), rows, table(nodes), Table.BY_ID);
        for (int first : ends.outside(1, Integer.MAX_VALUE)) {
            TableReader edges = table(type).probe();
            String id = endOf(edges, Table.byEnd(source), first);
            String problem = "leads %s %s %s, which does not exist"
                    .formatted(source ? "from" : "to", nodes.name(), Values.describe(id));
            for (int row : RoaringBitmap.and(edgesAt(type, source, Key.of(id)), rows)) {
                blame.reject(Blame.Rule.ENDS, edges, row, problem);
            }
        }
    }

    public void checkNotTooMany(EdgeType type, RoaringBitmap added) {
        int max = type.cardinality().max();
        if (max == Cardinality.UNBOUNDED) {
            return;
        }
        for (int row : new KeyJoin(table(type), BY_SOURCE, added, table(type), BY_SOURCE).outside(0, max)) {
            TableReader edges = table(type).probe();
            String source = endOf(edges, BY_SOURCE, row);
            int last = RoaringBitmap.and(edgesAt(type, true, Key.of(source)), added)
                    .last();
            blame.reject(Blame.Rule.CARDINALITY, miscounted(type, source), type, edges.id(last));
        }
    }

    /** Checks the source nodes that these columns of these rows name, if they exist. */
    public void checkEnough(EdgeType type, Table table, List<Property> columns, RoaringBitmap rows) {
        int min = type.cardinality().min();
        if (min == 0) {
            return;
        }
        RoaringBitmap lacking =
                new KeyJoin(table, columns, rows, table(type), BY_SOURCE).outside(min, Integer.MAX_VALUE);
        for (int row : new KeyJoin(table, columns, lacking, table(type.source()), Table.BY_ID).outside(0, 0)) {
            String source = endOf(table.probe(), columns, row);
            blame.reject(Blame.Rule.CARDINALITY, miscounted(type, source), type.source(), source);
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

    private static String endOf(TableReader rows, List<Property> columns, int row) {
        return String.valueOf(rows.value(columns.getFirst(), row));
    }

    private static NodeType end(EdgeType type, boolean source) {
        return source ? type.source() : type.target();
    }

    private Table table(EntityType type) {
        return tables.table(type, Blocking.ALLOWED);
    }
}
