package omnigraph.graph.index;

import java.util.concurrent.atomic.AtomicLongArray;

/**
 * The edges of one file in one direction, as compressed sparse rows.
 *
 * <p>Edges name nodes by id, and the row of a node differs between versions. So each distinct far end has a
 * <i>hint</i>: the node file and offset where a reader last found it. Files never change, so a hint is right for every
 * snapshot in which that row is live, and a reader that finds it wrong looks the id up and leaves a better one. No
 * write has to rebuild anything.
 */
public final class Adjacency {
    private final KeyIndex near;
    private final KeyDictionary farIds;
    private final int[] farAtPosition;
    private final AtomicLongArray hints;

    /** Both index the same rows, one by each end. */
    public Adjacency(KeyIndex near, KeyIndex far) {
        this.near = near;
        this.farIds = far.groups();
        this.hints = new AtomicLongArray(farIds.size());
        int[] farOfRow = new int[far.size()];
        for (int group = 0; group < farIds.size(); group++) {
            for (int position = far.start(group); position < far.end(group); position++) {
                farOfRow[far.row(position)] = group;
            }
        }
        farAtPosition = new int[near.size()];
        for (int position = 0; position < farAtPosition.length; position++) {
            farAtPosition[position] = farOfRow[near.row(position)];
        }
    }

    /** The edges, grouped by the id of their near end. */
    public KeyIndex near() {
        return near;
    }

    /** The number of the far end of the edge at this position of {@link #near()}. */
    public int far(int position) {
        return farAtPosition[position];
    }

    public Key farId(int far) {
        return farIds.key(far);
    }

    /** Zero until someone leaves a hint. */
    public long hint(int far) {
        return hints.getOpaque(far);
    }

    public void hint(int far, long address) {
        hints.setOpaque(far, address);
    }

    public long bytes() {
        return near.bytes()
                + farIds.bytes()
                + (long) Integer.BYTES * farAtPosition.length
                + (long) Long.BYTES * hints.length();
    }
}
