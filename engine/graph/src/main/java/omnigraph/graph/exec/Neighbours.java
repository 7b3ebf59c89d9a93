package omnigraph.graph.exec;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.EntityType.EdgeType;
import omnigraph.compiler.ir.Relation.Step;
import omnigraph.compiler.ir.Relation.Traversal;
import omnigraph.compiler.ir.Variable;
import omnigraph.graph.table.Hop;
import omnigraph.graph.table.TableReader;
import omnigraph.planner.Costs;
import org.jspecify.annotations.Nullable;

/** One hop of a traversal, by any of its steps. */
final class Neighbours {
    private final Execution execution;
    private final Way[] ways;
    private final int rowLimit;
    private final IntArrayList scratch = new IntArrayList(0);
    private boolean hasDeadEdges;
    private @Nullable NodeSet seen;

    /**
     * @param firstEdge what to add to an edge's row to get its number in the edge variable
     * @param repeatsLoops whether an earlier step walks the same edges the other way, and so has met any self-loop
     */
    private record Way(Hop hop, int firstEdge, boolean repeatsLoops) {}

    Neighbours(Execution execution, Traversal path) {
        this.execution = execution;
        TableReader near = execution.reader(path.from().types().getFirst());
        TableReader far = execution.reader(path.to().types().getFirst());
        rowLimit = far.table().rowLimit();
        List<Step> steps = path.steps();
        ways = new Way[steps.size()];
        for (int i = 0; i < ways.length; i++) {
            EdgeType type = steps.get(i).type();
            boolean repeatsLoops = false;
            for (int earlier = 0; earlier < i; earlier++) {
                repeatsLoops |= steps.get(earlier).type().id() == type.id();
            }
            TableReader edges = execution.reader(type);
            hasDeadEdges |= edges.table().liveRows() < edges.table().rowLimit();
            Hop hop = new Hop(edges, steps.get(i).forward(), near, far);
            ways[i] = new Way(hop, firstEdge(path.edge(), type), repeatsLoops);
        }
    }

    private int firstEdge(@Nullable Variable edge, EntityType type) {
        return edge == null || edge.types().size() == 1
                ? 0
                : execution.firstRows(edge)[edge.types().indexOf(type)];
    }

    /** Every neighbour is below this. */
    int rowLimit() {
        return rowLimit;
    }

    /** Appends each neighbour at least once, and tells whether that was surely just once. */
    boolean addAll(int node, IntArrayList out) {
        int before = out.size();
        boolean distinct = true;
        for (Way way : ways) {
            boolean first = out.size() == before;
            int start = out.size();
            distinct &= way.hop().expand(node, out, null) && (first || out.size() == start);
        }
        charge(out.size() - before);
        return distinct;
    }

    /** Appends each neighbour once. */
    void addDistinct(int node, IntArrayList out) {
        int kept = out.size();
        if (addAll(node, out)) {
            return;
        }
        if (seen == null) {
            seen = new NodeSet(rowLimit);
        }
        seen.clear();
        int[] nodes = out.elements();
        for (int i = kept; i < out.size(); i++) {
            if (seen.add(nodes[i])) {
                nodes[kept++] = nodes[i];
            }
        }
        out.size(kept);
    }

    /** Appends each edge once, and the node at its other end. Both lists must be equally long. */
    void addEdges(int node, IntArrayList nodes, IntArrayList edges) {
        int before = nodes.size();
        for (Way way : ways) {
            int kept = nodes.size();
            way.hop().expand(node, nodes, edges);
            for (int i = kept; i < nodes.size(); i++) {
                if (!way.repeatsLoops() || nodes.getInt(i) != node) {
                    nodes.set(kept, nodes.getInt(i));
                    edges.set(kept++, way.firstEdge() + edges.getInt(i));
                }
            }
            nodes.size(kept);
            edges.size(kept);
        }
        charge(nodes.size() - before);
    }

    /** Appends each edge that leads from one node to the other. */
    void addEdgesBetween(int node, int other, IntArrayList edges) {
        int before = edges.size();
        for (Way way : ways) {
            int start = edges.size();
            if (!way.repeatsLoops() || node != other) {
                way.hop().between(node, other, edges);
            }
            for (int i = start; i < edges.size(); i++) {
                edges.set(i, way.firstEdge() + edges.getInt(i));
            }
        }
        execution.work((long) Costs.SEEK * ways.length);
        charge(edges.size() - before);
    }

    boolean areJoined(int node, int other) {
        scratch.clear();
        addEdgesBetween(node, other, scratch);
        return !scratch.isEmpty();
    }

    long countEdges(int node) {
        long count = 0;
        for (Way way : ways) {
            count += way.hop().countEdges(node);
            if (way.repeatsLoops()) {
                scratch.clear();
                way.hop().between(node, node, scratch);
                count -= scratch.size();
            }
        }
        chargeCount(count);
        return count;
    }

    long countDistinct(int node) {
        int known = ways.length == 1 ? ways[0].hop().countNeighbours(node) : Hop.UNKNOWN;
        if (known != Hop.UNKNOWN) {
            chargeCount(known);
            return known;
        }
        scratch.clear();
        addDistinct(node, scratch);
        return scratch.size();
    }

    long bytes() {
        return (long) Integer.BYTES * scratch.elements().length + (seen == null ? 0 : seen.bytes());
    }

    /** A count is read off the index, unless some edges are dead and it must look at each. */
    private void chargeCount(long count) {
        charge(hasDeadEdges ? count : 0);
    }

    private void charge(long edges) {
        execution.work((long) Costs.SEEK * ways.length + Costs.EDGE * edges);
    }
}
