package omnigraph.graph.disk;

/**
 * What happens to one operation of one process.
 *
 * @param after how many operations pass before it. {@link Effect#FILL} counts only those that take up space
 * @param stalls whether the operation first waits for {@link Mount#resume}
 * @param progress from 0 to 1, how far the operation gets if it fails
 */
public record Fault(int after, boolean stalls, Effect effect, double progress) {
    public static final Fault NONE = new Fault(0, false, Effect.NONE, 0);

    /** Late enough to tear a write, and to make a sync drop its sectors. */
    public static Fault of(Effect effect, int after) {
        return new Fault(after, false, effect, 0.75);
    }

    public enum Effect {
        NONE,
        FAIL,
        /** The operation is carried out, and reported as failed. */
        LOSE_ACKNOWLEDGEMENT,
        /** The disk is full from here on. */
        FILL,
        CRASH,
        POWER_LOSS
    }
}
