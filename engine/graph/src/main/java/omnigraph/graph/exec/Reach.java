package omnigraph.graph.exec;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import omnigraph.compiler.ir.Relation.Traversal;

/**
 * A breadth-first search that can pause. It gives each node whose shortest distance from the source lies within the
 * bounds. The source is at distance 1 from itself if it has a self-loop, and is otherwise never given.
 */
final class Reach {
    private final Neighbours neighbours;
    private final int minHops;
    private final int maxHops;
    /** Its order makes it the queue too. */
    private final NodeSet visited;

    private final IntArrayList adjacent = new IntArrayList(0);
    private int head;
    private boolean headIsOpen;
    private boolean seeksLoop;
    /** The distance of the neighbours of the node at the head, and where in the queue that distance starts. */
    private int distance;

    private int levelEnd;

    Reach(Execution execution, Traversal path) {
        neighbours = new Neighbours(execution, path);
        minHops = path.minHops();
        maxHops = path.maxHops();
        visited = new NodeSet(neighbours.rowLimit());
    }

    int rowLimit() {
        return neighbours.rowLimit();
    }

    void start(int source) {
        visited.clear();
        visited.add(source);
        head = 0;
        headIsOpen = false;
        seeksLoop = minHops == 1;
        distance = 1;
        levelEnd = 1;
    }

    boolean hasMore() {
        return head < visited.size() && distance <= maxHops;
    }

    /** Whether it is settled that the node is given, or that it is not. */
    boolean isSettled(int node) {
        return visited.contains(node) && (head > 0 || node != visited.get(0));
    }

    /** Follows up to {@code wanted} more edges, all of one node, and appends what is newly found. */
    void advance(int wanted, IntArrayList out) {
        int node = visited.get(head);
        if (!headIsOpen) {
            neighbours.open(node, false);
        }
        adjacent.clear();
        headIsOpen = neighbours.next(wanted, adjacent, null);
        if (head == 0 && seeksLoop && adjacent.contains(node)) {
            seeksLoop = false;
            out.add(node);
        }
        int[] nodes = adjacent.elements();
        for (int i = 0; i < adjacent.size(); i++) {
            if (visited.add(nodes[i]) && distance >= minHops) {
                out.add(nodes[i]);
            }
        }
        if (!headIsOpen && ++head == levelEnd) {
            distance++;
            levelEnd = visited.size();
        }
    }

    long bytes() {
        return visited.bytes() + (long) Integer.BYTES * adjacent.elements().length;
    }
}
