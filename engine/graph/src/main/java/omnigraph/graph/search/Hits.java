package omnigraph.graph.search;

import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import it.unimi.dsi.fastutil.doubles.DoubleHeapPriorityQueue;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/** Keeps the best rows that it is offered, and all that tie with the last of them, since only the query can part those. */
public final class Hits {
    public static final int ALL = Integer.MAX_VALUE;

    private static final int SLACK_ROWS = 64;
    private static final int ROW_BYTES = Integer.BYTES + Double.BYTES;

    private final int wanted;
    /** A score times this is its merit, of which more is better. */
    private final int sign;

    private final Meter meter;
    private final IntArrayList rows = new IntArrayList();
    private final DoubleArrayList merits = new DoubleArrayList();
    private final DoubleHeapPriorityQueue best = new DoubleHeapPriorityQueue();
    private double least = Double.NEGATIVE_INFINITY;
    private int room = SLACK_ROWS;
    private boolean approximate;

    /** {@code wanted} is at least 1. */
    public Hits(int wanted, boolean highestFirst, Meter meter) {
        this.wanted = wanted;
        this.sign = highestFirst ? 1 : -1;
        this.meter = meter;
    }

    public int wanted() {
        return wanted;
    }

    /** Whether it has been offered as many rows as are wanted. */
    public boolean isFull() {
        return best.size() == wanted;
    }

    /** The worst score that would still be kept. It is infinite until this is full. */
    public double bar() {
        return sign * least;
    }

    public void offer(int row, double score) {
        double merit = sign * score;
        if (merit < least) {
            return;
        }
        if (wanted != ALL && (merit > least || !isFull())) {
            raiseBar(merit);
        }
        if (rows.size() == room) {
            makeRoom();
        }
        rows.add(row);
        merits.add(merit);
    }

    /** Says that a better row may have been missed. */
    public void markApproximate() {
        approximate = true;
    }

    public boolean isApproximate() {
        return approximate;
    }

    /** What was kept, in no order. Nothing may be offered afterwards. */
    public Scores finish() {
        dropBeaten();
        double[] scores = merits.elements();
        for (int i = 0; i < rows.size(); i++) {
            scores[i] *= sign;
        }
        return new Scores(rows, merits);
    }

    private void raiseBar(double merit) {
        if (isFull()) {
            best.dequeueDouble();
        }
        best.enqueue(merit);
        if (isFull()) {
            least = best.firstDouble();
        }
    }

    private void makeRoom() {
        dropBeaten();
        if (rows.size() > room / 2) {
            meter.allocate((long) ROW_BYTES * room);
            room *= 2;
        }
    }

    private void dropBeaten() {
        int[] keptRows = rows.elements();
        double[] keptMerits = merits.elements();
        int kept = 0;
        for (int i = 0; i < rows.size(); i++) {
            if (keptMerits[i] >= least) {
                keptRows[kept] = keptRows[i];
                keptMerits[kept++] = keptMerits[i];
            }
        }
        rows.size(kept);
        merits.size(kept);
    }
}
