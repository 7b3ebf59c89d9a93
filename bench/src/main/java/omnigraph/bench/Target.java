package omnigraph.bench;

/** What we aim for beside a peer: {@code ratio} times its rate, and perhaps more. */
public record Target(double ratio, Also also) {
    /** For a row that only informs. */
    public static final Target NONE = new Target(0, Also.NOTHING);

    public enum Also {
        NOTHING,
        LOWER_P99,
        /** The same ratio in operations for each second of CPU. */
        BY_CPU
    }

    boolean isMet(Sample ours, Sample peer) {
        return ours.perSecond() >= ratio * peer.perSecond()
                && switch (also) {
                    case NOTHING -> true;
                    case LOWER_P99 -> ours.p99Micros() < peer.p99Micros();
                    case BY_CPU -> peer.cpuMicros() >= ratio * ours.cpuMicros();
                };
    }

    @Override
    public String toString() {
        return "%.1fx".formatted(ratio)
                + switch (also) {
                    case NOTHING -> "";
                    case LOWER_P99 -> ", lower p99";
                    case BY_CPU -> ", also by CPU";
                };
    }
}
