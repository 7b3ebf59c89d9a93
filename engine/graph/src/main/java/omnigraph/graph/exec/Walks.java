package omnigraph.graph.exec;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import omnigraph.compiler.ir.Relation.Traversal;
import omnigraph.compiler.ir.Variable;
import org.jspecify.annotations.Nullable;

/** The operators that follow a traversal: to list its far ends, to test a given one, or to count them. */
final class Walks {
    private Walks() {}

    static Operator expand(Operator input, Layout layout, Traversal path) {
        int to = path.to().id();
        Variable edge = path.edge();
        if (path.maxHops() > 1) {
            return new FanOut(input, layout, to, new ManyHops(input.execution, path));
        }
        IntArrayList edges = edge == null ? null : new IntArrayList(0);
        FanOut expand = new FanOut(input, layout, to, new OneHop(input.execution, path, edges));
        return edge == null || edges == null ? expand : expand.withEdges(edge.id(), edges);
    }

    static Operator connect(Operator input, Layout layout, Traversal path) {
        Variable edge = path.edge();
        Finder finder = path.maxHops() > 1 ? new Reaches(input.execution, path) : new Joins(input.execution, path);
        return new FanOut(input, layout, edge == null ? FanOut.NO_VARIABLE : edge.id(), finder);
    }

    /** It may stop counting at {@code enough}. */
    static Operator count(Operator input, Layout layout, Traversal path, long enough) {
        Execution execution = input.execution;
        return new Weigh(
                input,
                layout,
                path.maxHops() > 1
                        ? new ManyHops(execution, path)
                        : new Degree(new Neighbours(execution, path), path, enough));
    }

    private static int from(Traversal path, Batch batch, int row) {
        return batch.entities(path.from().id())[row];
    }

    private static int to(Traversal path, Batch batch, int row) {
        return batch.entities(path.to().id())[row];
    }

    private static final class OneHop implements Finder {
        private final Traversal path;
        private final Neighbours neighbours;
        private final @Nullable IntArrayList edges;

        OneHop(Execution execution, Traversal path, @Nullable IntArrayList edges) {
            this.path = path;
            this.neighbours = new Neighbours(execution, path);
            this.edges = edges;
        }

        @Override
        public boolean find(Batch batch, int row, int wanted, IntArrayList out) {
            neighbours.open(from(path, batch, row), edges == null);
            return findMore(wanted, out);
        }

        @Override
        public boolean findMore(int wanted, IntArrayList out) {
            return neighbours.next(wanted, out, edges);
        }

        @Override
        public long bytes() {
            return neighbours.bytes();
        }
    }

    private record Degree(Neighbours neighbours, Traversal path, long enough) implements Weigh.Counter {
        @Override
        public long count(Batch batch, int row) {
            return neighbours.count(from(path, batch, row), path.edge() == null, enough);
        }

        @Override
        public long bytes() {
            return neighbours.bytes();
        }
    }

    private static final class ManyHops implements Finder, Weigh.Counter {
        private final Traversal path;
        private final Reach reach;
        private final IntArrayList counted = new IntArrayList(0);

        ManyHops(Execution execution, Traversal path) {
            this.path = path;
            this.reach = new Reach(execution, path);
        }

        @Override
        public boolean find(Batch batch, int row, int wanted, IntArrayList out) {
            reach.start(from(path, batch, row));
            return findMore(wanted, out);
        }

        @Override
        public boolean findMore(int wanted, IntArrayList out) {
            reach.advance(wanted, out);
            return reach.hasMore();
        }

        @Override
        public long count(Batch batch, int row) {
            long count = 0;
            for (reach.start(from(path, batch, row)); reach.hasMore(); count += counted.size()) {
                counted.clear();
                reach.advance(Batch.MAX_ROWS, counted);
            }
            return count;
        }

        @Override
        public long bytes() {
            return reach.bytes();
        }
    }

    /** Matches each edge between the row's two ends; or, without an edge variable, the far end if there is any. */
    private static final class Joins implements Finder {
        private final Traversal path;
        private final Neighbours neighbours;

        Joins(Execution execution, Traversal path) {
            this.path = path;
            this.neighbours = new Neighbours(execution, path);
        }

        @Override
        public boolean find(Batch batch, int row, int wanted, IntArrayList out) {
            int to = to(path, batch, row);
            if (path.edge() != null) {
                neighbours.addEdgesBetween(from(path, batch, row), to, out);
            } else if (neighbours.areJoined(from(path, batch, row), to)) {
                out.add(to);
            }
            return false;
        }
    }

    /** Matches the row's far end if a search reaches it. Rows with the same near end continue the same search. */
    private static final class Reaches implements Finder {
        private final Traversal path;
        private final Reach reach;
        private final NodeSet reached;
        private final IntArrayList latest = new IntArrayList(0);
        private int source = -1;

        Reaches(Execution execution, Traversal path) {
            this.path = path;
            this.reach = new Reach(execution, path);
            this.reached = new NodeSet(reach.rowLimit());
        }

        @Override
        public boolean find(Batch batch, int row, int wanted, IntArrayList out) {
            if (source != from(path, batch, row)) {
                source = from(path, batch, row);
                reached.clear();
                reach.start(source);
            }
            int to = to(path, batch, row);
            while (!reach.isSettled(to) && reach.hasMore()) {
                advance();
            }
            if (reached.contains(to)) {
                out.add(to);
            }
            return false;
        }

        private void advance() {
            latest.clear();
            reach.advance(Batch.MAX_ROWS, latest);
            latest.forEach(reached::add);
        }

        @Override
        public long bytes() {
            return reach.bytes() + reached.bytes();
        }
    }
}
