package omnigraph.mcp;

import java.util.ArrayList;
import java.util.List;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.async.wire.ConflictsJson;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.error.MergeConflicts;
import omnigraph.compiler.error.MergeConflicts.Conflict;

/** Fits the conflicts of a refused merge into a result. */
final class Conflicts {
    private Conflicts() {}

    /** Any other failure is left as it is. The first conflict is always named, if need be without its values. */
    static Throwable fit(Throwable failure, Limits limits) {
        if (!(failure instanceof GraphException refusal && refusal.detail() instanceof MergeConflicts all)) {
            return failure;
        }
        long room = limits.get(Limit.MCP_RESULT_MAX_BYTES);
        List<Conflict> kept = new ArrayList<>();
        for (Conflict conflict : all.conflicts()) {
            room -= new ConflictsJson(new MergeConflicts(List.of(conflict), false)).toJson().length;
            if (room < 0) {
                if (kept.isEmpty()) {
                    kept.add(new Conflict(
                            conflict.kind(), conflict.type(), conflict.entityId(), conflict.message(), null));
                }
                return new GraphException(
                        refusal.code(),
                        "%s. Only %d fit here; settle those, and the next merge lists more"
                                .formatted(refusal.getMessage(), kept.size()),
                        new MergeConflicts(kept, true));
            }
            kept.add(conflict);
        }
        return failure;
    }
}
