package omnigraph.graph.state;

/** The bytes that tell stored alternatives apart. They are part of the format and never change their meaning. */
final class Tags {
    // Events
    static final byte COMMITTED = 1;
    static final byte FOLDED = 2;
    static final byte CHECKPOINTED = 3;
    static final byte RECEIPT = 4;
    static final byte FORKED = 5;
    static final byte BRANCH_DELETED = 6;
    static final byte DROPPED = 7;
    static final byte RECLAIMED = 8;
    static final byte EXPIRED = 9;
    static final byte DEPLOYED = 10;

    // Commits
    static final byte PUBLISHED = 1;
    static final byte UNPUBLISHED = 2;
    static final byte UNATTACHED = 3;

    // Table changes
    static final byte ROWS = 1;
    static final byte REWRITTEN = 2;

    // Row changes
    static final byte INSERT = 1;
    static final byte REPLACE = 2;
    static final byte DELETE = 3;

    // Values
    static final byte NULL = 0;
    static final byte FALSE = 1;
    static final byte TRUE = 2;
    static final byte TEXT = 3;
    static final byte INTEGER = 4;
    static final byte FLOAT = 5;
    static final byte LIST = 6;
    static final byte VECTOR = 7;
    static final byte MANAGED_BLOB = 8;
    static final byte EXTERNAL_BLOB = 9;

    private Tags() {}
}
