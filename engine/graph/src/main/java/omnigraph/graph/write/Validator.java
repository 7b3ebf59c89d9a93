package omnigraph.graph.write;

import static java.util.stream.Collectors.joining;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntConsumer;
import omnigraph.compiler.catalog.Cardinality;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.EntityType.EdgeType;
import omnigraph.compiler.catalog.EntityType.NodeType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.catalog.ValueRules;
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

    /** Adds to a failure where its entity came from. */
    public interface Blame {
        GraphException locate(GraphException failure, EntityType type, String id);
    }

    private final Draft draft;
    private final Blame blame;
    private final IntArrayList found = new IntArrayList();

    private Validator(Draft draft, Blame blame) {
        this.draft = draft;
        this.blame = blame;
    }

    /** Checks every rule. */
    static void check(Draft draft) {
        for (TableEdit edit : draft.changed()) {
            TableReader rows = edit.after().reader(Blocking.ALLOWED);
            edit.forEachAdded(row -> ValueRules.check(edit.after().type(), rows.row(row)));
        }
        checkRelations(draft, (failure, _, _) -> failure);
    }

    /** Checks the rules that concern more than one row, for a writer that has checked each row's values. */
    public static void checkRelations(Draft draft, Blame blame) {
        Validator validator = new Validator(draft, blame);
        for (TableEdit edit : draft.changed()) {
            EntityType type = edit.after().type();
            type.constraints().uniques().forEach(columns -> validator.unique(edit, columns));
            switch (type) {
                case NodeType node -> validator.nodes(edit, node);
                case EdgeType edge -> validator.edges(edit, edge);
            }
        }
    }

    private void unique(TableEdit edit, List<Property> columns) {
        TableReader rows = edit.after().reader(Blocking.ALLOWED);
        edit.forEachAdded(row -> {
            Key key = rows.key(columns, row);
            if (key != null && lookup(rows, columns, key) > 1) {
                int other = found.getInt(found.getInt(0) == row ? 1 : 0);
                String names = columns.stream().map(Property::name).collect(joining(", "));
                throw violation(
                        rows,
                        row,
                        "breaks @unique(%s): %s has the same value".formatted(names, Values.describe(rows.id(other))));
            }
        });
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
                edges.table().forEachLive(validator.endCheck(edges, Property.SOURCE, edge.source()));
            }
            if (!replaced.contains(edge.id()) && replaced.contains(edge.target().id())) {
                TableReader edges = draft.reader(edge);
                edges.table().forEachLive(validator.endCheck(edges, Property.TARGET, edge.target()));
            }
        }
    }

    private void edges(TableEdit edit, EdgeType type) {
        TableReader edges = edit.after().reader(Blocking.ALLOWED);
        edit.forEachAdded(endCheck(edges, Property.SOURCE, type.source()));
        edit.forEachAdded(endCheck(edges, Property.TARGET, type.target()));
        if (type.cardinality().equals(Cardinality.ANY)) {
            return;
        }
        KeyDictionary sources = new KeyDictionary(0);
        edit.forEachAdded(row -> sources.add(edges.key(Property.SOURCE, row)));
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

    private IntConsumer endCheck(TableReader edges, Property end, NodeType type) {
        TableReader nodes = draft.reader(type);
        return row -> {
            if (nodes.find(edges.key(end, row)) == Table.NO_ROW) {
                String side = end.equals(Property.SOURCE) ? "from" : "to";
                throw violation(
                        edges,
                        row,
                        "leads %s %s %s, which does not exist"
                                .formatted(side, type.name(), Values.describe(edges.value(end, row))));
            }
        };
    }

    private void cardinality(EdgeType type, TableReader edges, TableReader nodes, int node) {
        int count = lookup(edges, Table.byEnd(true), nodes.key(Property.ID, node));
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

    private int lookup(TableReader rows, List<Property> columns, Key key) {
        found.clear();
        rows.lookup(columns, key, found);
        return found.size();
    }

    private GraphException violation(TableReader rows, int row, String problem) {
        EntityType type = rows.table().type();
        // An edge's id is usually generated, and tells its author nothing.
        String entity = type instanceof NodeType
                ? Values.describe(rows.id(row))
                : "edge %s -> %s"
                        .formatted(
                                Values.describe(rows.value(Property.SOURCE, row)),
                                Values.describe(rows.value(Property.TARGET, row)));
        return blame.locate(
                new GraphException(ErrorCode.CONSTRAINT_VIOLATED, type.name() + " " + entity + " " + problem),
                type,
                rows.id(row));
    }
}
