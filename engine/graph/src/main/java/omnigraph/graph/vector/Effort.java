package omnigraph.graph.vector;

/** How far a {@link Walk} goes, as a rung of one ladder. */
record Effort(int rung) {
    static final Effort LEAST = new Effort(0);

    private static final int TOP_RUNG = 15;
    private static final double STEP = 1.3;

    /** The links of so many of the closest nodes are always followed. */
    int beam() {
        return (int) (12 * Math.pow(STEP, rung));
    }

    /** So are those of a node that is no further than the worst hit times this. */
    double stretch() {
        return 1 + 0.08 * Math.pow(STEP, rung);
    }

    Effort next() {
        return new Effort(rung + 1);
    }

    Effort eased() {
        return new Effort(Math.max(0, rung - 2));
    }

    boolean isOnLadder() {
        return rung <= TOP_RUNG;
    }
}
