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

/** A cursor over one hop of a traversal, by any of its steps. It can stop in the middle of a hub's edges. */
final class Neighbours {
    private final Execution execution;
    private final Way[] ways;
    private final int rowLimit;
    private final IntArrayList scratch = new IntArrayList(0);
    private @Nullable NodeSet seen;

    private int node;
    private int way;
    private boolean dropsRepeats;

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
            Hop hop = new Hop(execution.reader(type), steps.get(i).forward(), near, far);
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

    /** Turns to a node's neighbours. With {@code distinct}, {@link #next} gives each once. */
    void open(int from, boolean distinct) {
        execution.work((long) Costs.SEEK * ways.length);
        node = from;
        way = 0;
        int used = 0;
        boolean mayRepeat = false;
        for (Way each : ways) {
            each.hop().open(from);
            used += each.hop().isEmpty() ? 0 : 1;
            mayRepeat |= distinct && each.hop().mayRepeat();
        }
        dropsRepeats = distinct && (mayRepeat || used > 1);
        if (dropsRepeats && seen != null) {
            seen.clear();
        }
    }

    /**
     * Appends up to {@code wanted} more neighbours, and tells whether there may be more.
     *
     * @param edges if given, is as long as {@code nodes} and gets each edge once
     */
    boolean next(int wanted, IntArrayList nodes, @Nullable IntArrayList edges) {
        int before = nodes.size();
        Way current = ways[way];
        boolean more = current.hop().next(wanted, nodes, edges);
        execution.work((long) Costs.EDGE * (more ? wanted : nodes.size() - before));
        if (dropsRepeats) {
            int different = dropRepeats(nodes, before);
            if (!more && ways.length == 1) {
                current.hop().counted(different);
            }
        } else if (edges != null && ways.length > 1) {
            renumber(current, nodes, edges, before);
        }
        return more || ++way < ways.length;
    }

    /** Tells how many different nodes there have been. */
    private int dropRepeats(IntArrayList nodes, int from) {
        if (seen == null) {
            seen = new NodeSet(rowLimit);
        }
        int[] rows = nodes.elements();
        int kept = from;
        for (int i = from; i < nodes.size(); i++) {
            if (seen.add(rows[i])) {
                rows[kept++] = rows[i];
            }
        }
        nodes.size(kept);
        return seen.size();
    }

    private void renumber(Way current, IntArrayList nodes, IntArrayList edges, int from) {
        int kept = from;
        for (int i = from; i < nodes.size(); i++) {
            if (!current.repeatsLoops() || nodes.getInt(i) != node) {
                nodes.set(kept, nodes.getInt(i));
                edges.set(kept++, current.firstEdge() + edges.getInt(i));
            }
        }
        nodes.size(kept);
        edges.size(kept);
    }

    /** Appends each edge that leads from one node to the other. */
    void addEdgesBetween(int from, int to, IntArrayList edges) {
        open(from, false);
        for (Way each : ways) {
            int start = edges.size();
            if (!each.repeatsLoops() || from != to) {
                each.hop().edgesTo(to, edges);
            }
            for (int i = start; i < edges.size(); i++) {
                edges.set(i, each.firstEdge() + edges.getInt(i));
            }
            execution.work(Costs.SEEK + (long) Costs.EDGE * (edges.size() - start));
        }
    }

    boolean areJoined(int from, int to) {
        scratch.clear();
        addEdgesBetween(from, to, scratch);
        return !scratch.isEmpty();
    }

    /** Counts the node's different neighbours, or else its edges. It may stop once it has {@code enough}. */
    long count(int from, boolean distinct, long enough) {
        open(from, distinct);
        int known = ways.length == 1 ? ways[0].hop().count(distinct) : Hop.UNKNOWN;
        if (known != Hop.UNKNOWN) {
            return known;
        }
        IntArrayList edges = distinct ? null : new IntArrayList(0);
        long count = 0;
        for (boolean more = true; more && count < enough; count += scratch.size()) {
            scratch.clear();
            if (edges != null) {
                edges.clear();
            }
            more = next((int) Math.min(enough, Batch.MAX_ROWS), scratch, edges);
        }
        return count;
    }

    long bytes() {
        return (long) Integer.BYTES * scratch.elements().length + (seen == null ? 0 : seen.bytes());
    }
}
