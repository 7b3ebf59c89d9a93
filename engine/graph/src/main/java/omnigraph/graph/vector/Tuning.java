package omnigraph.graph.vector;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@link Calibration} found for the queries whose closest row is within {@code radius}: a step for each of {@link #DEPTHS}, up to the first for which
 * no effort was enough.
 */
record Tuning(float radius, List<Step> steps) {
    /** Numbers of closest rows to find. */
    static final List<Integer> DEPTHS = List.of(2, 10, 100, 300, 1000);

    static final Tuning NONE = new Tuning(Float.POSITIVE_INFINITY, List.of());

    private static final double OVERREACH = 1.5;

    /** The least effort that finds nearly all the rows, and the mean cost of a walk that makes it. */
    record Step(Effort effort, int cost) {}

    static Tuning readFrom(ByteBuffer in) {
        float radius = in.getFloat();
        List<Step> steps = new ArrayList<>();
        for (int left = in.getInt(); left > 0; left--) {
            steps.add(new Step(new Effort(in.getInt()), in.getInt()));
        }
        return new Tuning(radius, List.copyOf(steps));
    }

    void writeTo(ByteBuffer out) {
        out.putFloat(radius).putInt(steps.size());
        steps.forEach(step -> out.putInt(step.effort.rung()).putInt(step.cost));
    }

    int bytes() {
        return Float.BYTES + Integer.BYTES * (1 + 2 * steps.size());
    }

    /** Null if no walk is known to find so many rows. */
    @Nullable
    Effort effort(double depth) {
        int step = stepFor(depth);
        if (step >= steps.size()) {
            return null;
        }
        // Fewer rows can need more effort, since each that is missed counts for more.
        Effort effort = steps.get(step).effort;
        return step == 0 || depth >= DEPTHS.get(step)
                ? effort
                : new Effort(Math.max(effort.rung(), steps.get(step - 1).effort.rung()));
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

    /** The last step also serves a little beyond its depth, so that a few dead rows do not put a graph out of use. */
    private int stepFor(double depth) {
        int step = 0;
        while (step < DEPTHS.size() - 1 && DEPTHS.get(step) * (step == steps.size() - 1 ? OVERREACH : 1) < depth) {
            step++;
        }
        return step;
    }
}
