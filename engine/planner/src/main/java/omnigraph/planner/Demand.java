package omnigraph.planner;

/** What the consumer of a relation needs to learn of its rows. */
enum Demand {
    /** Each one. */
    ROWS,
    /** How many there are of each kind, so one weighted row can stand for many. */
    COUNTS,
    /** Whether there is any. */
    EXISTENCE
}
