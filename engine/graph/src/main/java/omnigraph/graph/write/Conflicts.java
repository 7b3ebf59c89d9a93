package omnigraph.graph.write;

import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.ErrorDetail.WriteConflict;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.state.Commit;

/** The refusal of a write that lost a race, worded once. {@code what} is what the rival did. */
public final class Conflicts {
    private Conflicts() {}

    public static GraphException of(WriteConflict.Reason reason, Commit rival, String what) {
        return of(new WriteConflict(reason, rival.id(), null, null, null), what);
    }

    static GraphException of(WriteConflict detail, String what) {
        return new GraphException(
                ErrorCode.WRITE_CONFLICT,
                "since this write began, commit %s has %s; nothing was written".formatted(detail.rival(), what),
                detail);
    }
}
