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
        distance = 1;
        levelEnd = 1;
    }

    boolean hasMore() {
        return head < visited.size() && distance <= maxHops;
    }

    /** Whether the node's distance is known, be it within the bounds or not. */
    boolean hasVisited(int node) {
        return visited.contains(node);
    }

    /** Follows the edges of one more node, and appends what is newly found. */
    void advance(IntArrayList out) {
        int node = visited.get(head);
        adjacent.clear();
        neighbours.addAll(node, adjacent);
        if (distance == 1 && minHops == 1 && adjacent.contains(node)) {
            out.add(node);
        }
        int[] nodes = adjacent.elements();
        for (int i = 0; i < adjacent.size(); i++) {
            if (visited.add(nodes[i]) && distance >= minHops) {
                out.add(nodes[i]);
            }
        }
        if (++head == levelEnd) {
            distance++;
            levelEnd = visited.size();
        }
    }

    long bytes() {
        return visited.bytes() + (long) Integer.BYTES * adjacent.elements().length;
    }
}
