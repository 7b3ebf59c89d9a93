package omnigraph.graph.merge;

import static omnigraph.graph.cache.Blocking.ALLOWED;

import java.util.Map;
import java.util.Objects;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.EntityType.EdgeType;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.error.MergeConflicts.Kind;
import omnigraph.graph.state.Head;
import omnigraph.graph.table.KeyJoin;
import omnigraph.graph.table.Table;
import omnigraph.graph.table.TableDelta;
import omnigraph.graph.write.Blame;
import omnigraph.graph.write.RowRules;
import omnigraph.graph.write.Validator;
import org.roaringbitmap.RoaringBitmap;

/** Checks a merge's result. Each rule held on both sides, so it is checked where the result differs from the nearer one. */
final class Validation implements Blame {
    private final Heads heads;
    private final Schemas schemas;
    private final Map<Integer, TableMerge> tables;
    private final Conflicts conflicts;
    private final Validator validator;

    /** {@code tables} is by type id. */
    Validation(Heads heads, Schemas schemas, Map<Integer, TableMerge> tables, Conflicts conflicts) {
        this.heads = heads;
        this.schemas = schemas;
        this.tables = tables;
        this.conflicts = conflicts;
        this.validator = new Validator(schemas.result().catalog(), (type, _) -> of(type).table(), this);
    }

    /** {@code ruled} is a state that is known to keep the rules of the result's schema. */
    void check(Head ruled) {
        for (TableMerge table : tables.values()) {
            checkWithin(table, ruled);
            if (table.type() instanceof EdgeType edge) {
                checkEnd(edge, true);
                checkEnd(edge, false);
            }
        }
    }

    @Override
    public GraphException locate(GraphException failure, EntityType type, String id) {
        return failure;
    }

    @Override
    public void reject(Rule rule, GraphException failure, EntityType type, String id) {
        Kind kind = switch (rule) {
            case VALUE -> Kind.VALUE_CONSTRAINT_VIOLATION;
            case UNIQUE -> Kind.UNIQUE_VIOLATION;
            case ENDS -> Kind.ORPHAN_EDGE;
            case CARDINALITY -> Kind.CARDINALITY_VIOLATION;
        };
        EntityType named = of(type).type();
        conflicts.add(new Pairing(named, heads, heads.target(), MergeOptions.DEFAULT)
                .conflict(kind, id, failure.getMessage()));
    }

    /** A value rule concerns one property, so only a change of the schema lets a merge break it. */
    private void checkWithin(TableMerge table, Head ruled) {
        if (schemas.isStricter(table.type())) {
            RoaringBitmap unchecked = from(ruled, table).onlyAfter();
            RowRules.checkValues(table.table(), unchecked, this);
            RowRules.checkUniques(table.table(), unchecked, this);
        } else if (table.isEdited()) {
            RowRules.checkUniques(table.table(), table.edit().onlyAfter(), this);
        }
        if (table.isEdited() && table.type() instanceof EdgeType edge) {
            validator.checkNotTooMany(edge, table.edit().onlyAfter());
        }
    }

    /** The rules between a type's edges and the nodes at one end. Both tables are compared with one and the same side. */
    private void checkEnd(EdgeType type, boolean source) {
        TableMerge edgeTable = of(type);
        TableMerge nodeTable = of(source ? type.source() : type.target());
        boolean haveOneHost = edgeTable.host() == nodeTable.host();
        if (haveOneHost && !edgeTable.isEdited() && !nodeTable.isEdited()) {
            return;
        }
        TableDelta edges = edgeTable.edit();
        TableDelta nodes = from(edgeTable.host(), nodeTable);
        if (!haveOneHost && !schemas.isNew(type)) {
            TableDelta otherEdges = from(nodeTable.host(), edgeTable);
            if (otherEdges.size() + nodeTable.edit().size() < edges.size() + nodes.size()) {
                edges = otherEdges;
                nodes = nodeTable.edit();
            }
        }
        RoaringBitmap gone = new KeyJoin(nodes.before(), Table.BY_ID, nodes.onlyBefore(), nodes.after(), Table.BY_ID)
                .outside(1, Integer.MAX_VALUE);
        RoaringBitmap stranded =
                new KeyJoin(nodes.before(), Table.BY_ID, gone, edges.after(), Table.byEnd(source)).matches();
        validator.checkEnds(type, RoaringBitmap.or(edges.onlyAfter(), stranded), source);
        if (source) {
            validator.checkEnough(type, edges.before(), Table.byEnd(true), edges.onlyBefore());
            validator.checkEnough(type, nodes.after(), Table.BY_ID, nodes.onlyAfter());
        }
    }

    private static TableDelta from(Head side, TableMerge table) {
        return side == table.host() ? table.edit() : TableDelta.of(side.table(table.type(), ALLOWED), table.table());
    }

    private TableMerge of(EntityType type) {
        return Objects.requireNonNull(tables.get(type.id()));
    }
}
