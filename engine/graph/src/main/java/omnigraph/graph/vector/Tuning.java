package omnigraph.graph.vector;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@link Calibration} found for one kind of query: a step for each of {@link #DEPTHS}, up to the first for which
 * no effort was enough.
 */
record Tuning(List<Step> steps) {
    /** Numbers of closest rows to find. */
    static final List<Integer> DEPTHS = List.of(1, 10, 100, 300, 1000);

    static final Tuning NONE = new Tuning(List.of());

    /** The least effort that finds nearly all the rows, and the mean cost of a walk that makes it. */
    record Step(Effort effort, int cost) {}

    static Tuning readFrom(ByteBuffer in) {
        List<Step> steps = new ArrayList<>();
        for (int left = in.getInt(); left > 0; left--) {
            steps.add(new Step(new Effort(in.getInt()), in.getInt()));
        }
        return new Tuning(List.copyOf(steps));
    }

    void writeTo(ByteBuffer out) {
        out.putInt(steps.size());
        steps.forEach(step -> out.putInt(step.effort.rung()).putInt(step.cost));
    }

    int bytes() {
        return Integer.BYTES * (1 + 2 * steps.size());
    }

    /** Null if no walk is known to find so many rows. */
    @Nullable
    Effort effort(double depth) {
        int step = stepFor(depth);
        return step < steps.size() ? steps.get(step).effort : null;
    }

    /** About what a walk costs that finds so many of the file's rows: infinite if there is no effort for that. */
    double cost(double depth) {
        int step = stepFor(depth);
        if (step >= steps.size()) {
            return Double.POSITIVE_INFINITY;
        }
        double cost = steps.get(step).cost;
        if (step == 0) {
            return cost;
        }
        double before = steps.get(step - 1).cost;
        double way = (depth - DEPTHS.get(step - 1)) / (DEPTHS.get(step) - DEPTHS.get(step - 1));
        return before + way * Math.max(0, cost - before);
    }

    private static int stepFor(double depth) {
        int step = 0;
        while (step < DEPTHS.size() - 1 && DEPTHS.get(step) < depth) {
            step++;
        }
        return step;
    }
}
