package omnigraph.graph.disk;

/**
 * What happens to one operation of one process.
 *
 * @param among a pattern for the verb and path of the operations that count, such as {@code sync .*\.log}
 * @param after how many of them pass before it. {@link Effect#FILL} counts only those that take up space
 * @param stalls whether the operation first waits for {@link Mount#resume}
 * @param progress from 0 to 1, how far the operation gets if it fails
 */
public record Fault(String among, int after, boolean stalls, Effect effect, double progress) {
    /** Late enough to tear a write, and to make a sync drop its sectors. */
    private static final double LATE = 0.75;

    public static final Fault NONE = of(Effect.NONE, 0);

    public static Fault of(Effect effect, int after) {
        return new Fault(".*", after, false, effect, LATE);
    }

    /** At the next sync of the commit log. */
    public static Fault atLogSync(Effect effect, boolean stalls) {
        return new Fault("sync .*\\.log", 0, stalls, effect, LATE);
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
