package omnigraph.graph.merge;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.error.MergeConflicts;
import omnigraph.compiler.error.MergeConflicts.Conflict;
import omnigraph.compiler.error.MergeConflicts.Image;
import omnigraph.graph.table.Change;
import org.jspecify.annotations.Nullable;

/** Gathers a merge's conflicts, and ends the merge as soon as there are more than it may report. */
final class Conflicts {
    private static final int MAX_CONFLICTS = 1000;
    private static final long MAX_VALUE_BYTES = 8L << 20;

    private final SortedSet<Conflict> found = new TreeSet<>(
            Comparator.comparing((Conflict conflict) -> conflict.type().name())
                    .thenComparing(conflict -> Objects.requireNonNull(conflict.entityId()))
                    .thenComparing(Conflict::kind)
                    .thenComparing(Conflict::message));
    private final Rights rights;
    private long bytes;

    Conflicts(Rights rights) {
        this.rights = rights;
    }

    void add(Conflict conflict) {
        if (found.contains(conflict)) {
            return;
        }
        if (found.size() == MAX_CONFLICTS || bytes > MAX_VALUE_BYTES) {
            throw refusal(true);
        }
        found.add(conflict);
        if (conflict.values() instanceof MergeConflicts.Sides(var base, var source, var target)) {
            bytes += bytes(base) + bytes(source) + bytes(target);
        }
    }

    void requireNone() {
        if (!found.isEmpty()) {
            throw refusal(false);
        }
    }

    private GraphException refusal(boolean truncated) {
        List<Conflict> shown = rights.mayReadBoth()
                ? List.copyOf(found)
                : found.stream().map(Conflicts::withoutData).distinct().toList();
        String count = found.size() == 1 && !truncated
                ? "1 conflict, so nothing was changed"
                : "%s%d conflicts, so nothing was changed; the first"
                        .formatted(truncated ? "more than " : "", found.size());
        return new GraphException(
                ErrorCode.MERGE_CONFLICT,
                count + ": " + shown.getFirst().message(),
                new MergeConflicts(shown, truncated));
    }

    /** An id is made of key values, and a message may quote any. */
    private static Conflict withoutData(Conflict conflict) {
        String message = "%s in %s; details need the action read on both branches"
                .formatted(
                        conflict.kind().word().replace('_', ' '),
                        conflict.type().name());
        return new Conflict(conflict.kind(), conflict.type(), null, message, null);
    }

    private static long bytes(@Nullable Image image) {
        return image == null ? 0 : Change.bytes(image.row().toArray());
    }
}
