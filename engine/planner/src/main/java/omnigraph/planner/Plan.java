package omnigraph.planner;

import java.util.List;

/**
 * A pipeline. One row enters, and passes through the stages in order.
 *
 * @param outer what that row holds: nothing, or in a subquery the part of the outer row that it uses
 * @param gives what is wanted of the rows that leave
 * @param rows how many are expected to
 * @param cost the expected work, in the units of {@link Costs}
 */
public record Plan(Bindings outer, List<Stage> stages, Bindings gives, double rows, double cost) {

    /** {@code keeps} is what later stages use of this one's rows. {@code cost} includes the stages before it. */
    public record Stage(Operation operation, Bindings keeps, double rows, double cost) {}
}
