package omnigraph.graph.merge;

import omnigraph.graph.load.Leftovers;
import omnigraph.graph.state.Ledger;
import omnigraph.graph.write.WriteLimits;

/** What all the steps of one merge share. Its sizes follow that of an overlay. */
record Workshop(boolean isRevert, MergeOptions options, WriteLimits limits, Leftovers leftovers, Rights rights) {
    /** So many rows cost too little to look for a cheaper way: 1,024 by default. */
    long fewRows() {
        return limits.overlayBytes() / 4096;
    }

    /** So many of the target's newer changes may be paired while other writes wait. */
    long maxRowsInTurn() {
        return 8 * fewRows();
    }

    /** More changes than this never fit one commit's rows in the log. */
    long maxLoggedRows() {
        return limits.overlayBytes() / 64;
    }

    Candidates.Finder finder(Ledger ledger) {
        return new Candidates.Finder(ledger, fewRows());
    }
}
