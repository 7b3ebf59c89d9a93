package omnigraph.graph.index;

import java.util.Arrays;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * The edges of one file in one direction, as compressed sparse rows. The edges of a near end lie in one {@link Span} of
 * positions, in order of the number of their far end, so parallel edges are side by side.
 *
 * <p>Edges name nodes by id, and the row of a node differs between versions. So each distinct far end has a
 * <i>hint</i>: the node file and offset where a reader last found it. Files never change, so a hint is right for every
 * snapshot in which that row is live, and a reader that finds it wrong looks the id up and leaves a better one. No
 * write has to rebuild anything.
 */
public final class Adjacency {
    private final KeyDictionary nearIds;
    private final KeyDictionary farIds;
    private final int[] starts;
    private final BitSet hasParallelEdges = new BitSet();
    private final int[] farAtPosition;
    private final int[] edgeAtPosition;
    private final AtomicLongArray hints;

    /** Both index the same rows, one by each end. */
    public Adjacency(KeyIndex near, KeyIndex far) {
        nearIds = near.groups();
        farIds = far.groups();
        hints = new AtomicLongArray(farIds.size());
        starts = new int[nearIds.size() + 1];
        Arrays.setAll(starts, near::start);
        int[] nearOfEdge = new int[near.size()];
        for (int end = 0; end < nearIds.size(); end++) {
            for (int position = starts[end]; position < starts[end + 1]; position++) {
                nearOfEdge[near.row(position)] = end;
            }
        }
        farAtPosition = new int[near.size()];
        edgeAtPosition = new int[near.size()];
        int[] next = starts.clone();
        for (int farEnd = 0; farEnd < farIds.size(); farEnd++) {
            for (int i = far.start(farEnd); i < far.end(farEnd); i++) {
                int nearEnd = nearOfEdge[far.row(i)];
                int position = next[nearEnd]++;
                if (position > starts[nearEnd] && farAtPosition[position - 1] == farEnd) {
                    hasParallelEdges.set(nearEnd);
                }
                farAtPosition[position] = farEnd;
                edgeAtPosition[position] = far.row(i);
            }
        }
    }

    public KeyDictionary farIds() {
        return farIds;
    }

    /** The {@link Span} of the edges whose near end has this id. */
    public long span(Key nearId) {
        int near = nearIds.find(nearId);
        return near == KeyDictionary.ABSENT
                ? Span.EMPTY
                : Span.of(starts[near], starts[near + 1] - starts[near], hasParallelEdges.get(near));
    }

    /** The position of the span's first edge whose far end has at least this number. */
    public int seek(long span, int far) {
        int start = Span.start(span);
        return SortedIndex.firstNot(start, start + Span.size(span), position -> farAtPosition[position] < far);
    }

    public int far(int position) {
        return farAtPosition[position];
    }

    /** The edge's offset in its file. */
    public int edge(int position) {
        return edgeAtPosition[position];
    }

    /** Zero until someone leaves a hint. */
    public long hint(int far) {
        return hints.getOpaque(far);
    }

    public void hint(int far, long address) {
        hints.setOpaque(far, address);
    }

    public long bytes() {
        return nearIds.bytes()
                + farIds.bytes()
                + Integer.BYTES * (starts.length + 2L * farAtPosition.length)
                + (long) Long.BYTES * hints.length();
    }
}
