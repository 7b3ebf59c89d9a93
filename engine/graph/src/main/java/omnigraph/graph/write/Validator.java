package omnigraph.graph.write;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import omnigraph.compiler.catalog.Cardinality;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.EntityType.EdgeType;
import omnigraph.compiler.catalog.EntityType.NodeType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Values;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.index.Key;
import omnigraph.graph.index.KeyDictionary;
import omnigraph.graph.table.Table;
import omnigraph.graph.table.TableEdit;
import omnigraph.graph.table.TableReader;

/**
 * Judges the final state of a draft. Its head kept every rule, so only the rows that the write added or removed can
 * break one, and only they are looked at.
 */
public final class Validator {

    private static final int EDGES_AT_A_TIME = 256;

    private final Draft draft;
    private final Blame blame;
    private final IntArrayList found = new IntArrayList();

    private Validator(Draft draft, Blame blame) {
        this.draft = draft;
        this.blame = blame;
    }

    /** Checks every rule. */
    static void check(Draft draft) {
        draft.changed().forEach(edit -> RowRules.checkValues(edit.after(), edit::forEachAdded));
        checkRelations(draft, Blame.NOBODY);
    }

    /** Checks the rules that concern more than one row, for a writer that has checked each row's values. */
    public static void checkRelations(Draft draft, Blame blame) {
        Validator validator = new Validator(draft, blame);
        for (TableEdit edit : draft.changed()) {
            EntityType type = edit.after().type();
            RowRules.checkUniques(edit.after(), edit::forEachAdded, blame);
            switch (type) {
                case NodeType node -> validator.nodes(edit, node);
                case EdgeType edge -> validator.edges(edit, edge);
            }
        }
    }

    private void nodes(TableEdit edit, NodeType type) {
        TableReader nodes = edit.after().reader(Blocking.ALLOWED);
        for (EdgeType edge : draft.catalog().edges()) {
            if (edge.source().id() == type.id() && edge.cardinality().min() > 0) {
                TableReader edges = draft.reader(edge);
                edit.forEachAdded(row -> cardinality(edge, edges, nodes, row));
            }
        }
    }

    /** For a writer that replaced every entity of the types with these ids, and left the other edges alone. */
    public static void checkKeptEdges(Draft draft, Set<Integer> replaced) {
        Validator validator = new Validator(draft, (failure, _, _) -> failure.at("overwriting would strand an edge"));
        for (EdgeType edge : draft.catalog().edges()) {
            if (!replaced.contains(edge.id()) && replaced.contains(edge.source().id())) {
                TableReader edges = draft.reader(edge);
                validator.checkEnds(edges, edges.table()::forEachLive, Property.SOURCE, edge.source());
            }
            if (!replaced.contains(edge.id()) && replaced.contains(edge.target().id())) {
                TableReader edges = draft.reader(edge);
                validator.checkEnds(edges, edges.table()::forEachLive, Property.TARGET, edge.target());
            }
        }
    }

    private void edges(TableEdit edit, EdgeType type) {
        TableReader edges = edit.after().reader(Blocking.ALLOWED);
        checkEnds(edges, edit::forEachAdded, Property.SOURCE, type.source());
        checkEnds(edges, edit::forEachAdded, Property.TARGET, type.target());
        if (type.cardinality().equals(Cardinality.ANY)) {
            return;
        }
        KeyDictionary sources = new KeyDictionary(0);
        if (type.cardinality().max() != Cardinality.UNBOUNDED) {
            edit.forEachAdded(row -> sources.add(edges.key(Property.SOURCE, row)));
        }
        if (type.cardinality().min() > 0) {
            TableReader former = edit.before().reader(Blocking.ALLOWED);
            edit.removed().forEach((int row) -> sources.add(former.key(Property.SOURCE, row)));
        }
        TableReader nodes = draft.reader(type.source());
        for (int source = 0; source < sources.size(); source++) {
            int node = nodes.find(sources.key(source));
            if (node != Table.NO_ROW) {
                cardinality(type, edges, nodes, node);
            }
        }
    }

    /** Checks that each edge that {@code suspects} visits has a node at this end. */
    private void checkEnds(TableReader edges, Consumer<IntConsumer> suspects, Property end, NodeType type) {
        TableReader nodes = draft.reader(type);
        IntArrayList batch = new IntArrayList();
        suspects.accept(row -> {
            batch.add(row);
            if (batch.size() == KeyDictionary.PREFETCH_KEYS) {
                checkEnds(edges, batch, end, nodes);
                batch.clear();
            }
        });
        checkEnds(edges, batch, end, nodes);
    }

    private void checkEnds(TableReader edges, IntArrayList rows, Property end, TableReader nodes) {
        Key[] ids = new Key[rows.size()];
        Arrays.setAll(ids, i -> edges.key(end, rows.getInt(i)));
        nodes.prefetch(ids, ids.length);
        for (int i = 0; i < ids.length; i++) {
            if (nodes.find(ids[i]) == Table.NO_ROW) {
                String side = end.equals(Property.SOURCE) ? "from" : "to";
                String id = Values.describe(edges.value(end, rows.getInt(i)));
                throw blame.violation(
                        edges,
                        rows.getInt(i),
                        "leads %s %s %s, which does not exist"
                                .formatted(side, nodes.table().type().name(), id));
            }
        }
    }

    private void cardinality(EdgeType type, TableReader edges, TableReader nodes, int node) {
        int count = countEdges(edges, nodes.key(Property.ID, node), type.cardinality());
        if (!type.cardinality().allows(count)) {
            GraphException failure = new GraphException(
                    ErrorCode.CONSTRAINT_VIOLATED,
                    "%s %s would have %d %s edges, against %s"
                            .formatted(
                                    type.source().name(),
                                    Values.describe(nodes.id(node)),
                                    count,
                                    type.name(),
                                    type.cardinality()));
            throw count > type.cardinality().max()
                    ? blame.locate(
                            failure, type, edges.id(found.intStream().max().orElseThrow()))
                    : blame.locate(failure, type.source(), nodes.id(node));
        }
    }

    /** Without a maximum it stops at the minimum, so that a hub costs no more than any node. */
    private int countEdges(TableReader edges, Key source, Cardinality bounds) {
        int enough = bounds.max() == Cardinality.UNBOUNDED ? bounds.min() : Integer.MAX_VALUE;
        found.clear();
        boolean more = true;
        for (int passed = 0; more && found.size() < enough; passed += EDGES_AT_A_TIME) {
            more = edges.lookup(Table.byEnd(true), source, passed, EDGES_AT_A_TIME, found);
        }
        return found.size();
    }
}
